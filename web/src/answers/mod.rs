//! One workload: a card for each answer, and a tab for the working of each answer.

mod breakdown;
mod cgroups;
mod devices;
mod fit;
mod qos;

use podcalc_core::Options;
use podcalc_view::{Card, CgroupCard, Explanation, Overview, Phrase, Refusal};
use yew::prelude::*;

use crate::controls::{Binding, send};
use crate::copyable::command;
use crate::notices::is_unfolded;
use crate::offers::Offers;
use crate::tab::Tab;
use crate::tabs::{self, Tabs};
use crate::widgets::{figure, line_links, lines, prose, reference, tone_class};

pub struct Props<'a> {
    pub explanation: &'a Explanation,
    pub has_nodes: bool,
    /// What the verdict above the answers is about.
    pub overview: Option<&'a Overview>,
    pub tabs: &'a Tabs<'a>,
    /// Shown if the current tab is a panel.
    pub panel: Html,
    pub options: Binding<'a, Options>,
    pub offers: &'a Offers,
    /// Takes a node's name.
    pub on_show_node: Callback<String>,
}

pub fn view(Props { explanation, has_nodes, overview, tabs, panel, options, offers, on_show_node }: Props) -> Html {
    let content = match tabs.current {
        Tab::Breakdown => breakdown::view(&explanation.breakdown),
        Tab::Qos => qos::view(&explanation.qos, explanation.index, &offers.on_fix),
        Tab::Cgroups => cgroups::view(&explanation.cgroups, has_nodes, &options, &offers.on_append),
        Tab::Fit => fit::view(&explanation.fit, explanation.index, offers, &on_show_node),
        Tab::Panel(_) => panel,
    };
    html! {
        <>
            <div class="heading">
                <h2><span class="kind">{ &explanation.kind }</span>{ " " }{ reference(&explanation.name) }</h2>
                <span>{ &explanation.subtitle }</span>
            </div>
            { for explanation.refusal.iter().map(|each| refusal(each, overview)) }
            { cards(explanation, tabs) }
            { tabs::view(tabs, true) }
            { tabs::panel(tabs.current, content) }
        </>
    }
}

fn cards(Explanation { request, limit, qos, cgroup, fit, .. }: &Explanation, tabs: &Tabs) -> Html {
    html! {
        <div class="cards">
            { amounts_card("Request", request) }
            { amounts_card("Limit", limit) }
            <div class="card">
                <h3>{ "QoS" }</h3>
                { answer_button(qos.class.to_string().into(), "", &qos.reason.lines, Tab::Qos, tabs) }
            </div>
            { cgroup_card(cgroup, tabs) }
            <div class="card">
                <h3>{ "Fit" }</h3>
                { answer_button(fit.verdict.as_str().into(), tone_class(fit.tone), &[], Tab::Fit, tabs) }
            </div>
        </div>
    }
}

/// A card's answer, as a button that opens the tab with its working.
pub fn answer_button(answer: Html, class: &'static str, highlighted: &[u32], opens: Tab, tabs: &Tabs) -> Html {
    html! {
        <button
            type="button"
            class={classes!("verdict", class)}
            data-lines={lines(highlighted)}
            disabled={!tabs.offered.contains(&opens)}
            onclick={send(&tabs.on_show, opens)}
        >
            { answer }
        </button>
    }
}

fn cgroup_card(card: &CgroupCard, tabs: &Tabs) -> Html {
    let files = html! {
        for (name, value) in &card.files {
            <span><small>{ name }</small>{ " " }<code>{ value }</code></span>
        }
    };
    html! {
        <div class="card cgroup-card">
            <h3>{ "Cgroup of " }{ &card.container }</h3>
            if !card.files.is_empty() {
                { answer_button(files, "", &[], Tab::Cgroups, tabs) }
            }
        </div>
    }
}

pub fn amounts_card(title: &'static str, card: &Card) -> Html {
    html! {
        <div class="card">
            <h3>{ title }</h3>
            <dl>
                <div><dt>{ "CPU" }</dt><dd>{ figure(&card.cpu) }</dd></div>
                <div><dt>{ "Memory" }</dt><dd>{ figure(&card.memory) }</dd></div>
            </dl>
            if !card.note.is_empty() {
                <p>{ &card.note }</p>
            }
        </div>
    }
}

fn refusal(refusal: &Refusal, overview: Option<&Overview>) -> Html {
    let is_said_above = |cause: &Phrase| overview.is_some_and(|overview| is_unfolded(overview, &cause.text));
    if refusal.command.is_none() && refusal.causes.iter().all(is_said_above) {
        return html! { <p class="banner bad">{ "The API server would refuse this pod. Its own words are above." }</p> };
    }
    html! {
        <div class={classes!("banner", tone_class(refusal.tone))}>
            <p>{ prose(&refusal.headline) }</p>
            for cause in &refusal.causes {
                <p data-lines={lines(&cause.lines)}>
                    <samp>{ prose(&cause.text) }</samp>
                    { line_links(&cause.lines) }
                </p>
            }
            { for refusal.command.as_deref().map(command) }
        </div>
    }
}
