use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use super::flags::AnalysisFlags;
use crate::{
    analysis::rebalance::{Request, rebalance},
    error::{Error, Result},
    report::{
        self, Status,
        files::{Destination, cannot_write},
    },
    scenario,
};

const EXAMPLES: &str = "Examples:
  duelwright rebalance --kind weapons --out second-edition.toml
  duelwright rebalance house-rules.toml --pin spear --pin-price longsword --out new.toml --chart new.png

The kinds are those of `price`. All of Sx3 takes a few minutes, and one kind much less.";

/// Propose the fewest changes of price, stats and points that leave nothing over- or underpriced
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, with its house rules, new items and any [gauntlet] [default: Sx3 as published]
    file: Option<PathBuf>,
    /// What to rebalance; may be repeated [default: every kind]
    #[arg(long)]
    kind: Vec<String>,
    /// Keep this item as it is; may be repeated
    #[arg(long, value_name = "ID")]
    pin: Vec<String>,
    /// Keep this item's price, and change its stats if that price is unfair; may be repeated
    #[arg(long, value_name = "ID")]
    pin_price: Vec<String>,
    /// Write the new edition here, as a scenario that extends the original. It must be a new file
    #[arg(long, value_name = "NEW.toml")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings_for_many()?;
        let original = self.flags.shared.scenario(self.file.as_deref())?;
        let out = self.out.as_deref().map(new_file).transpose()?;
        let extends =
            self.file.as_deref().zip(self.out.as_deref()).map(|(file, out)| way_to(file, out)).transpose()?;
        if out.is_some()
            && self.flags.shared.set.iter().any(|setting| scenario::is_about_spreadsheets(setting))
        {
            return Err(Error::new(
                "the new edition would extend a scenario that names other spreadsheets than --set does",
            )
            .advise("name the spreadsheet in the scenario itself"));
        }
        // What --set changed is part of the game that was rebalanced, so the new file holds it too.
        let unset = self.file.as_deref().map(|file| scenario::load(file, &[])).transpose()?;
        let set = unset.map_or_else(|| Some(original.root().clone()), |unset| original.root().beyond(&unset));

        let request = Request { kinds: self.kind, pins: self.pin, price_pins: self.pin_price };
        let name = self.out.map(|out| out.display().to_string());
        let report = self.flags.drawing.around(|detail| {
            let edition = rebalance(&original, &request, &settings, &session)?;
            let text = report::rebalance::scenario(&edition, extends.as_deref(), set);
            out.map(|out| out.write(text.as_bytes())).transpose()?;
            Ok(report::rebalance::report(&edition, name.as_deref(), detail))
        })?;
        session.show(&report)
    }
}

/// An edition is there to be edited, so even an earlier one is never replaced.
fn new_file(path: &Path) -> Result<Destination> {
    if scenario::store::exists(path) {
        return Err(Error::new(format!("`{}` is there already, and --out replaces nothing", path.display()))
            .advise("choose another name, or remove that file first"));
    }
    Destination::new(path)
}

/// The path of `file` from the folder of `from`, with the slashes that every system reads.
fn way_to(file: &Path, from: &Path) -> Result<String> {
    let folder =
        |path: &Path| fs::canonicalize(path.with_file_name(".")).map_err(|error| cannot_write(path, &error));
    let (to, from) = (folder(file)?.join(file.file_name().unwrap_or_default()), folder(from)?);
    let shared = to.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    if shared == 0 {
        return Ok(to.display().to_string());
    }
    let steps =
        from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    Ok(Vec::from_iter(steps.map(|step| step.as_os_str().to_string_lossy())).join("/"))
}
