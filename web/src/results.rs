//! Chooses what the right-hand side shows: one workload, the table of all, or what to paste.

use podcalc_view::{FixRequest, Overview, Reported, Summary, code, markup};
use yew::prelude::*;

use crate::controls::button;
use crate::copyable::command;
use crate::tabs::{self, Tabs};
use crate::widgets::prose;
use crate::{starter_form, summary};

pub struct Props<'a> {
    pub overview: &'a Overview,
    /// Present while several workloads are shown together.
    pub summary: Option<&'a Summary>,
    pub reported: &'a [Reported],
    pub tabs: &'a Tabs<'a>,
    pub content: Content,
    /// Goes back from one workload to the table.
    pub on_back: Callback<MouseEvent>,
    pub on_example: Callback<MouseEvent>,
    pub on_fix: &'a Callback<FixRequest>,
}

/// What is open, already drawn.
pub enum Content {
    /// With its own row of tabs.
    Workload(Html),
    Panel(Html),
    Table(Html),
}

pub fn view(Props { overview, summary, reported, tabs, content, on_back, on_example, on_fix }: Props) -> Html {
    let has_workloads = overview.workloads > 0;
    let body = match content {
        Content::Workload(workload) => with_back_button(workload, overview, on_back),
        _ if !has_workloads && overview.objects == 0 && overview.notices.iter().any(|it| it.is_reported) => {
            paste_more()
        }
        _ if !has_workloads && overview.errors > 0 => nothing_to_show(),
        _ if let Some(render) = &overview.render_command => html! { <div class="empty">{ command(render) }</div> },
        _ if !has_workloads && overview.objects == 0 => what_to_paste(on_example, on_fix),
        Content::Table(_) if !has_workloads => under_tabs(tabs, what_to_paste(on_example, on_fix)),
        Content::Table(table) => {
            with_summary(summary, overview, tabs, html! { <>{ summary.map(summary::shares) }{ table }</> })
        }
        Content::Panel(panel) => with_summary(summary, overview, tabs, panel),
    };
    let release = overview.release;
    html! {
        <>
            if !reported.is_empty() {
                <div>{ crate::reported::view(reported) }</div>
            }
            { body }
            if has_workloads {
                <p class="evidence">{ format!("Kubernetes {release}: {}.", release.evidence()) }</p>
            }
        </>
    }
}

fn with_back_button(workload: Html, overview: &Overview, on_back: Callback<MouseEvent>) -> Html {
    let label = match overview.groups {
        0 | 1 => "← The workload and its pods".into(),
        workloads => format!("← All {workloads} workloads"),
    };
    html! {
        <>
            if overview.workloads > 1 {
                { button("back", &label, on_back) }
            }
            { workload }
        </>
    }
}

fn with_summary(summary: Option<&Summary>, overview: &Overview, tabs: &Tabs, content: Html) -> Html {
    html! {
        <>
            { summary.map(|summary| summary::cards(summary, overview.groups, tabs)) }
            { under_tabs(tabs, content) }
        </>
    }
}

fn under_tabs(tabs: &Tabs, content: Html) -> Html {
    html! {
        <>
            { tabs::view(tabs, false) }
            { tabs::panel(tabs.current, content) }
        </>
    }
}

fn nothing_to_show() -> Html {
    html! {
        <div class="empty">
            <h2>{ "Nothing to show yet" }</h2>
            <p>{ "The error above says what to do." }</p>
        </div>
    }
}

fn paste_more() -> Html {
    html! { <p class="remarks">{ "Paste the pod or its Deployment too, to see which of its lines cause this." }</p> }
}

fn what_to_paste(on_example: Callback<MouseEvent>, on_fix: &Callback<FixRequest>) -> Html {
    let alternatives = markup![
        "Or a Deployment, the output of ",
        code("helm template"),
        ", a ",
        code("resources:"),
        " block, or an error that kubectl printed. From a cluster:"
    ];
    html! {
        <div class="empty">
            <h2>{ "Paste a pod" }</h2>
            <p>{ prose(&alternatives) }</p>
            { command("kubectl get pod POD -o yaml") }
            { button("primary adds", "Show an example", on_example) }
            { starter_form::view(on_fix) }
        </div>
    }
}
