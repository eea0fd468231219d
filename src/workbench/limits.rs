//! How much the page is given to show.

use maud::{Markup, html};

/// No menu, grid or list of a form is longer. The text has the rest.
pub(super) const MOST: usize = 250;
/// More HTML than this would hold up the page, and a stranger's scenario must not be able to.
const MOST_HTML: usize = 3 << 20;

pub(super) fn bounded(markup: Markup) -> String {
    let too_large =
        || html! { p.caveat { "This is too large to show here. The command line can print it." } };
    Some(markup).filter(|markup| markup.0.len() <= MOST_HTML).unwrap_or_else(too_large).into_string()
}
