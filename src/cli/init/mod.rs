mod coins;
pub(crate) mod draft;
mod meanings;
mod part;
mod tables;

use std::{
    fs::File,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use super::session::print;
use crate::{
    error::{Error, Result},
    report::{Status, files::cannot_write, text::visible},
    scenario::{names, spreadsheet::formats},
    systems,
};

const EXAMPLES: &str = "Examples:
  duelwright init
  duelwright init mine.toml --system custom
  duelwright init --from weapons.csv";

pub(crate) const STARTERS: &[(&str, &str)] = &[
    ("sx3", include_str!("../../../scenarios/starter.toml")),
    ("kerethad", include_str!("../../../scenarios/kerethad.toml")),
    ("custom", include_str!("../../../scenarios/d20.toml")),
    ("senteia", include_str!("../../../scenarios/senteia.toml")),
];

/// Start me off: writes a short scenario to edit, or one that loads your table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The file to write, which must not exist yet
    #[arg(default_value = "scenario.toml")]
    file: PathBuf,
    /// The game [default: sx3, or with --from the one that fits the table]
    #[arg(long)]
    system: Option<String>,
    /// Write a scenario that loads this table of weapons or armor as it is: .csv, .xlsx, .xls or .ods
    #[arg(long, value_name = "TABLE")]
    from: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let systems = || STARTERS.iter().map(|(system, _)| *system);
        let find = |system: &str| {
            names::position(system, systems()).ok_or_else(|| names::unknown("system", system, systems()))
        };
        let asked = self.system.as_deref().map(find).transpose()?.map(|at| STARTERS[at]);
        let name = visible(&self.file.to_string_lossy());
        if formats::is_spreadsheet(&self.file) {
            return Err(Error::new(format!(
                "`{name}` is the name of a spreadsheet, and `init` writes a scenario"
            ))
            .advise(format!(
                "to start from that table, run `duelwright init --from {}`",
                for_a_shell(&name)
            )));
        }
        let draft = self
            .from
            .as_ref()
            .map(|table| draft::from_table(table, &self.file, asked.map(|(system, _)| system)))
            .transpose()?;
        let (system, starter) =
            draft.as_ref().map_or(asked.unwrap_or(STARTERS[0]), |draft| (draft.system, &draft.text));
        let schema = format!("{system}.schema.json");
        if !write_new(&self.file, &format!("#:schema ./{schema}\n{starter}"))? {
            return Err(Error::new(format!("`{name}` is already there, and has been left as it is"))
                .advise("give another name, as in `duelwright init second.toml`"));
        }
        let also = match write_new(
            &self.file.with_file_name(&schema),
            &format!("{:#}\n", systems::schema(system)?),
        )? {
            true => format!("Beside it is {schema}, with which an editor can complete its keys.\n"),
            false => String::new(),
        };
        let Some(draft) = draft else {
            print(&format!(
                "Wrote {name}. Open it in any text editor, and try:\n  duelwright run {}\n{also}",
                for_a_shell(&name)
            ))?;
            return Ok(Status::Done);
        };
        let kind = draft.next.map_err(|why| Error::new(format!("wrote {name}, but {why}")))?;
        let summary = String::from_iter(draft.summary.iter().map(|line| visible(line) + "\n"));
        let rules = if system == "custom" {
            "\nThe fights are played by stand-in d20 rules, until you write your own in their place."
        } else {
            ""
        };
        let kind = if kind == "weapons" { String::new() } else { format!(" --kind {kind}") };
        print(&format!(
            "Wrote {name}, with these guesses as lines for you to correct.\n\n{summary}{rules}\n{also}Next:\n  duelwright price {}{kind}\n",
            for_a_shell(&name)
        ))?;
        Ok(Status::Done)
    }
}

fn for_a_shell(name: &str) -> String {
    if name.contains(' ') { format!("\"{name}\"") } else { name.into() }
}

/// False if there is such a file already.
fn write_new(path: &Path, text: &str) -> Result<bool> {
    match crate::scenario::store::may_write()
        .and_then(|()| File::create_new(path))
        .and_then(|mut file| file.write_all(text.as_bytes()))
    {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|()| true).map_err(|error| cannot_write(path, &error)),
    }
}
