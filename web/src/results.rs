//! Chooses what the right-hand side shows: one workload, the table of all, or what to paste.

use std::rc::Rc;

use podcalc_view::{Answer, Baseline, code, markup};
use yew::prelude::*;

use crate::answers::{self, Tab};
use crate::app::{Action, Page};
use crate::examples_menu::Choice;
use crate::widgets::{command, prose};
use crate::{panels, tabs};

/// `table` is shown if there are several workloads and none is open.
pub fn view(page: &Page, answer: &Rc<Answer>, tab: Tab, baseline: Option<&Baseline>, table: Html) -> Html {
    let overview = &answer.overview;
    let panel = tab.panel().map(|kind| panels::view(page, kind, answer, baseline));
    let body = match &answer.explanation {
        Some(explanation) => html! {
            <>
                if overview.rows.len() > 1 {
                    <button type="button" class="back" onclick={page.on(|| Action::ShowWorkload(None))}>{ format!("← All {} workloads", overview.rows.len()) }</button>
                }
                { answers::view(page, explanation, overview, tab, panel.unwrap_or_default()) }
            </>
        },
        None if !overview.rows.is_empty() || (overview.objects > 0 && overview.errors == 0) => html! {
            <>
                { tabs::of_input(page, tab) }
                { tabs::panel(tab, panel.unwrap_or_else(|| match overview.rows.is_empty() {
                    true => what_to_paste(page),
                    false => table,
                })) }
            </>
        },
        None if overview.errors > 0 => html! {
            <div class="empty">
                <h2>{ "Nothing to show yet" }</h2>
                <p>{ "Mend the error under the editor, and the answers appear here." }</p>
            </div>
        },
        None => what_to_paste(page),
    };
    html! {
        <>
            { body }
            if !overview.rows.is_empty() {
                <p class="evidence">{ format!("Kubernetes {}: {}.", overview.release, overview.release.evidence()) }</p>
            }
        </>
    }
}

fn what_to_paste(page: &Page) -> Html {
    html! {
        <div class="empty">
            <h2>{ "Paste a pod" }</h2>
            <p>{ prose(&markup!["Or a Deployment, the output of ", code("helm template"), ", or just a ", code("resources:"), " block. From a cluster:"]) }</p>
            { command(page, "kubectl get pod POD -o yaml") }
            <button type="button" class="primary adds" onclick={page.on(|| Action::Choose(Choice::Example(0)))}>{ "Show an example" }</button>
        </div>
    }
}
