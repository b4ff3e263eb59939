//! The views of the whole input.

mod capacity;
mod cluster;
mod compare;
mod load;
mod node_form;
mod quota;

use podcalc_view::{Answer, Baseline, Panel, PanelKind};
use yew::prelude::*;

use crate::answers::Tab;
use crate::app::{Action, Page};
use crate::examples::SAMPLE_NODE;
use crate::widgets::append_button;

/// Nothing is shown for the moment in which the answer is still the one for another panel.
pub fn view(page: &Page, kind: PanelKind, answer: &Answer, baseline: Option<&Baseline>) -> Html {
    match (kind, &answer.panel) {
        (PanelKind::Quota, Some(Panel::Quota(quotas))) => quota::view(page, quotas),
        (PanelKind::Cluster, Some(Panel::Cluster(cluster))) => cluster::view(page, cluster),
        (PanelKind::Capacity, Some(Panel::Capacity(capacity))) => capacity::view(page, capacity),
        (PanelKind::Compare, Some(Panel::Compare(comparison))) => {
            compare::view(page, baseline, Some(comparison), answer.overview.release)
        }
        (PanelKind::Compare, _) => compare::view(page, baseline, None, answer.overview.release),
        (PanelKind::Load(wanted), Some(Panel::Load(topic, view))) if wanted == *topic => {
            load::view(page, view, &answer.overview)
        }
        _ => html! { <p class="aside" aria-busy="true">{ "Working…" }</p> },
    }
}

/// The ways to get a node without writing one.
pub fn node_offers(page: &Page) -> Html {
    const CAPACITY: Tab = Tab::Panel(PanelKind::Capacity);
    html! {
        <div class="offers">
            { append_button(page, SAMPLE_NODE, "Add a sample Node") }
            if page.tabs.contains(&CAPACITY) {
                <button type="button" class="adds" onclick={page.on(|| Action::ShowTab(CAPACITY))}>{ "Add a cloud node…" }</button>
            }
        </div>
    }
}
