//! The scenario that comes with each message, and the files that it stands for.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;

use crate::{
    error::{Error, Result},
    scenario::store::{Access, Files, simplified},
    systems::Scenario,
};

/// The file under which an earlier version of the scenario is read. It lies beside it, and so finds the same files.
pub(super) const BEFORE: &str = "the version before.toml";

/// A scenario as the page holds it.
#[derive(Deserialize)]
pub(super) struct Work {
    pub name: String,
    pub text: String,
    /// What it takes in, in Base64, by path from its folder.
    #[serde(default)]
    pub others: BTreeMap<String, String>,
    /// The text to compare it with.
    pub before: Option<String>,
}

impl Work {
    pub fn files(&self) -> Result<Arc<dyn Files>> {
        let mut files = BTreeMap::new();
        for (name, bytes) in &self.others {
            let bytes =
                BASE64_STANDARD.decode(bytes).map_err(|_| Error::new(format!("{name} is damaged")))?;
            files.insert(simplified(name.as_ref()), bytes);
        }
        files.extend(self.before.as_ref().map(|text| (PathBuf::from(BEFORE), text.clone().into_bytes())));
        files.insert(simplified(self.name.as_ref()), self.text.clone().into_bytes());
        Ok(Arc::new(files))
    }

    pub fn load(&self) -> Result<Scenario> {
        Access::Only(self.files()?).during(|| Scenario::load(&self.name, &[]))
    }
}
