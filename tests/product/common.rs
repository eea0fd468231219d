//! Runs the `duelwright` command in a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

/// Two evenly matched fighters, `legionary` and `raider`.
pub const DUEL: &str = r#"
[fighters.legionary]
traits = { agility = 3, reflexes = 3, strength = 3, stamina = 3, willpower = 3 }
skills = { sword = 3, defense = 2 }
weapon = "short-sword"
armor = "lorica-segmentata"

[fighters.raider]
traits = { agility = 3, reflexes = 3, strength = 3, stamina = 3, willpower = 3 }
skills = { hafted = 3, defense = 1 }
weapon = "battle-axe"
armor = "partial-armor"
"#;

/// An empty working folder, removed when the test ends.
pub struct Desk(TempDir);

/// How a command ended.
pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A desk with this text in `s.toml`.
    pub fn with(scenario: &str) -> Self {
        let desk = Self::new();
        desk.write("s.toml", scenario);
        desk
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split at spaces, except between single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_duelwright"));
        command.current_dir(self.0.path()).env_remove("DUELWRIGHT_SIMD");
        for (nth, piece) in line.split('\'').enumerate() {
            if nth % 2 == 1 {
                command.arg(piece)
            } else {
                command.args(piece.split_whitespace())
            };
        }
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn out(&self, line: &str) -> String {
        self.run(line).succeeded()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.out(&format!("{line} --format json"))).unwrap()
    }

    /// Requires exit status 2, no result, and each of `words` in the message.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let Outcome { status, out, err } = self.run(line);
        assert_eq!((status, &*out), (Some(2), ""), "{line}: {err}");
        assert!(words.iter().all(|word| err.contains(word)), "{line}: wanted {words:?} in {err}");
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }
}

#[track_caller]
pub fn number(json: &Value) -> f64 {
    json.as_f64().unwrap_or_else(|| panic!("{json} is not a number"))
}

/// The values of `DUELWRIGHT_SIMD` that this processor can run.
pub fn kernels() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let vector = [
        ("v128", is_x86_feature_detected!("sse4.2")),
        ("avx2", is_x86_feature_detected!("avx2")),
        ("avx512", is_x86_feature_detected!("avx512f")),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let vector = [("v128", cfg!(target_arch = "aarch64"))];
    [("scalar", true)]
        .into_iter()
        .chain(vector)
        .filter_map(|(name, is_here)| is_here.then_some(name))
        .collect()
}
