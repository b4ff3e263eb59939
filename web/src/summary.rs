//! Several workloads together: cards with their totals, and a picture of who takes what.

use podcalc_view::{PanelKind, Summary};
use yew::prelude::*;

use crate::answers::{amounts_card, answer_button};
use crate::bars::{stacked_bar, swatch};
use crate::tab::Tab;
use crate::tabs::Tabs;
use crate::widgets::{reference, tone_class};

pub fn cards(summary: &Summary, workloads: usize, tabs: &Tabs) -> Html {
    let title = if workloads == 1 { "1 workload".into() } else { format!("{workloads} workloads") };
    let pods = if summary.pods == 1 { "1 pod".into() } else { format!("{} pods", summary.pods) };
    html! {
        <>
            <div class="heading">
                <h2>{ title }</h2>
                <span>{ pods }{ " in all" }</span>
            </div>
            <div class="cards of-all">
                { amounts_card("All requests", &summary.request) }
                { amounts_card("All limits", &summary.limit) }
                <div class="card">
                    <h3>{ "Fit" }</h3>
                    { answer_button(summary.fit.as_str().into(), tone_class(summary.fit_tone), &[], Tab::Panel(PanelKind::Cluster), tabs) }
                </div>
            </div>
        </>
    }
}

/// With one workload there is nothing to compare.
pub fn shares(summary: &Summary) -> Html {
    html! {
        if summary.legend.len() > 1 {
            <figure class="shares">
                <figcaption>{ "Who requests what" }</figcaption>
                for (title, segments) in &summary.shares {
                    <div class="share-row"><span>{ title }</span>{ stacked_bar(segments) }</div>
                }
                <ul>
                    for (colour, name) in summary.legend.iter().enumerate() {
                        <li>{ swatch(Some(colour)) }{ reference(name) }</li>
                    }
                    if summary.has_others {
                        <li><span class="swatch others" />{ "others" }</li>
                    }
                </ul>
            </figure>
        }
    }
}
