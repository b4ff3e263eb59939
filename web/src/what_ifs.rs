//! A chip for each what-if that changes the answers, with a button that removes it.

use podcalc_core::Options;
use podcalc_view::WhatIf;
use yew::prelude::*;

use crate::controls::Binding;
use crate::widgets::{plain_text, prose};

pub fn view(what_ifs: &[WhatIf], options: &Binding<Options>) -> Html {
    html! {
        if !what_ifs.is_empty() {
            <ul class="what-ifs" aria-label="What-ifs">{ for what_ifs.iter().map(|what_if| chip(what_if, options)) }</ul>
        }
    }
}

fn chip(what_if: &WhatIf, options: &Binding<Options>) -> Html {
    let part = what_if.part.clone();
    let onclick = options.update(move |options, _| part.remove_from(&mut options.scenario));
    let label = format!("Remove this what-if: {}", plain_text(&what_if.label));
    html! {
        <li>
            <span>{ prose(&what_if.label) }</span>
            <button type="button" class="quiet on-screen" aria-label={label} {onclick}>{ "×" }</button>
        </li>
    }
}

/// Those that an edit has outdated: their subject has gone, or a reading now stands where a slider was a guess.
pub fn outdated<'a>(before: &'a [WhatIf], now: &'a [WhatIf]) -> impl Iterator<Item = &'a WhatIf> {
    now.iter().filter(|what_if| {
        let Some(earlier) = before.iter().find(|earlier| earlier.part == what_if.part) else { return false };
        (earlier.has_subject && !what_if.has_subject) || (what_if.overrides_reading && !earlier.overrides_reading)
    })
}
