//! Serves the workbench to the designer's own browser, and to nothing else.

mod disk;

use std::{
    collections::HashMap,
    io::Read,
    net::{Ipv4Addr, TcpListener},
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use oxhttp::{
    ListeningServer,
    model::{Body, Method, Request, Response, StatusCode},
};
use serde_json::{Value, json};

use self::disk::DiskFiles;
use crate::{
    cli::request::Watcher,
    error::{Error, Result},
};

macro_rules! assets {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../web/src/", $name)))),*]
    };
}

const ASSETS: &[(&str, &str)] = &assets!(
    "page.html" "style.css" "answer.css" "served.js" "main.js" "work.js" "dom.js" "forms.js" "answers.js" "charts.js"
    "files.js" "text.js"
);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const MOST_BYTES: u64 = 128 << 20;
/// As much as a main thread has, for which the limits on nesting were set.
const STACK: usize = 8 << 20;

/// Gives the page's address. The server runs until the program ends.
pub(crate) fn start(file: Option<&Path>, port: Option<u16>) -> Result<(String, ListeningServer)> {
    let disk = Mutex::new(DiskFiles::open(file)?);
    let cannot_listen = |error| {
        Error::new(format!("cannot listen on port {}: {error}", port.unwrap_or(0)))
            .advise("choose another with --port")
    };
    // The server cannot say which port it was given, so a free one is found first.
    let free =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).and_then(|probe| probe.local_addr());
    let address = free.map_err(cannot_listen)?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret)
        .map_err(|error| Error::new(format!("cannot make a secret address: {error}")))?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));
    let page = format!("http://{address}/{token}/");
    let server = Server { port: address.port(), token, disk, jobs: Mutex::default() };
    let listening = oxhttp::Server::new(move |request| server.respond(request)).bind(address).spawn();
    Ok((page, listening.map_err(cannot_listen)?))
}

struct Server {
    port: u16,
    token: String,
    disk: Mutex<DiskFiles>,
    /// By the names that the page gives them.
    jobs: Mutex<HashMap<String, Arc<Job>>>,
}

#[derive(Default)]
struct Job {
    /// The bits of a float.
    share: AtomicU64,
    is_stopped: AtomicBool,
}

impl Watcher for Job {
    fn progress(&self, share: f64) {
        self.share.store(share.to_bits(), Relaxed);
    }

    fn should_stop(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Server {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let Some(path) = self.admit(request) else {
            return response(
                StatusCode::FORBIDDEN,
                "text/plain",
                "Use the address that `duelwright open` printed.".into(),
            );
        };
        let found = match *request.method() {
            Method::GET => asset(&path),
            Method::POST => {
                let mut body = Vec::new();
                let read = request.body_mut().take(MOST_BYTES).read_to_end(&mut body);
                read.ok().and_then(|_| self.post(&path, &body)).map(|reply| ("application/json", reply))
            }
            _ => None,
        };
        match found {
            Some((kind, text)) => response(StatusCode::OK, kind, text),
            None => response(StatusCode::NOT_FOUND, "text/plain", "There is no such thing here.".into()),
        }
    }

    /// The path after the token, if the request is from our own page.
    fn admit(&self, request: &Request<Body>) -> Option<String> {
        let header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        // Another site's name can be made to lead to this computer, so the name must be one of loopback's own.
        let host = header("host")?;
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_ours = ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string();
        let is_from_our_page = match header("origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => request.method() == Method::GET,
        };
        let (token, path) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        // Every letter is compared, so that the time taken tells nothing.
        let differences =
            token.bytes().zip(self.token.bytes()).fold(0, |all, (one, other)| all | (one ^ other));
        (is_ours && is_from_our_page && token.len() == self.token.len() && differences == 0)
            .then(|| path.into())
    }

    fn post(&self, path: &str, body: &[u8]) -> Option<String> {
        // A job can be stopped before its message has come.
        let job = |name: &str| locked(&self.jobs).entry(name.into()).or_default().clone();
        let or_why = |result: Result<Value>| {
            result.unwrap_or_else(|error| json!({ "error": super::mistakes::list(&error, "").into_string() }))
        };
        let reply = match path.split_once('/').unwrap_or((path, "")) {
            ("reply", name) => {
                let reply = work(body, job(name));
                locked(&self.jobs).remove(name);
                return Some(reply);
            }
            ("progress", name) => {
                json!(locked(&self.jobs).get(name).map(|job| f64::from_bits(job.share.load(Relaxed))))
            }
            ("stop", name) => json!(job(name).is_stopped.swap(true, Relaxed)),
            ("files", known) => or_why(locked(&self.disk).files(known)),
            ("save", "") => or_why(locked(&self.disk).save(&serde_json::from_slice(body).ok()?)),
            _ => return None,
        };
        Some(reply.to_string())
    }
}

/// Each job has threads of its own, so that none waits for a stopped one to finish its last batch of fights.
fn work(message: &[u8], job: Arc<Job>) -> String {
    let reply = rayon::ThreadPoolBuilder::new().stack_size(STACK).build().ok().and_then(|threads| {
        panic::catch_unwind(AssertUnwindSafe(|| threads.install(|| super::reply(message, job)))).ok()
    });
    reply.unwrap_or_else(|| {
        let fault =
            Error::new("Duelwright has a fault, and could not answer").advise("its terminal says more");
        json!({ "error": super::mistakes::list(&fault, "").into_string() }).to_string()
    })
}

fn asset(path: &str) -> Option<(&'static str, String)> {
    let (name, text) =
        ASSETS.iter().find(|(name, _)| *name == if path.is_empty() { "page.html" } else { path })?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        _ => "text/javascript",
    };
    Some((kind, (*text).into()))
}

fn response(status: StatusCode, kind: &str, text: String) -> Response<Body> {
    Response::builder()
        .status(status)
        .header("content-type", format!("{kind}; charset=utf-8"))
        .header("content-security-policy", POLICY)
        .header("x-content-type-options", "nosniff")
        .header("referrer-policy", "same-origin")
        .header("cache-control", "no-store")
        .body(text.into())
        .expect("the headers are sound")
}
