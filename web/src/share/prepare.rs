//! Makes the link for what is on screen, with both of its texts cleaned.

use podcalc_core::Options;
use podcalc_view::Baseline;
use podcalc_view::share::Shared;
use serde::Deserialize;

use crate::host::Host;
use crate::json::{from_json, to_json};
use crate::link::{Link, OpenView};

#[derive(Deserialize)]
pub struct Addresses {
    pub link: String,
    /// Absent where no other page could load it, as from `file://`.
    pub frame: Option<String>,
    pub script: Option<String>,
}

pub struct Prepared {
    pub link: Link,
    pub addresses: Addresses,
    pub text: Shared,
    pub baseline: Option<Shared>,
}

pub async fn prepare(host: &Host, options: &Options, mut open: OpenView, everything: bool) -> Result<Prepared, String> {
    let text: Shared = from_json(host.share(&to_json(options), everything, None).await)?;
    let mut baseline = None;
    if let Some(Baseline::Pinned { text, options }) = &mut open.baseline {
        let shared: Shared = from_json(host.share(&to_json(options), everything, Some(text.clone())).await)?;
        *text = shared.text.clone();
        **options = shared.options.clone();
        baseline = Some(shared);
    }
    let link = Link { text: text.text.clone(), files: text.files.clone(), options: text.options.clone(), open };
    let addresses = from_json(host.addresses(&to_json(&link)).await)?;
    Ok(Prepared { link, addresses, text, baseline })
}
