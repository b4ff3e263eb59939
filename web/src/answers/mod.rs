//! One workload: four cards, and a tab for the working of each answer.

mod breakdown;
mod cgroups;
mod fit;
mod qos;
mod tab;

use podcalc_view::{Card, Explanation, Overview, Refusal};
use yew::prelude::*;

pub use tab::Tab;

use crate::app::{Action, Page};
use crate::tabs;
use crate::widgets::{command, figure, line_link, lines, prose, reference, tone};

/// `panel` is shown if the tab is one.
pub fn view(page: &Page, explanation: &Explanation, overview: &Overview, tab: Tab, panel: Html) -> Html {
    let Explanation { name, qos, fit, .. } = explanation;
    let opens = |tab| page.on(move || Action::ShowTab(tab));
    let lacks = |tab| !page.tabs.contains(&tab);
    html! {
        <>
            <div class="heading">
                <h2><span class="kind">{ &explanation.kind }</span>{ " " }{ reference(&name.lines, None, html! { { &name.text } }) }</h2>
                <span>{ &explanation.subtitle }</span>
            </div>
            { for explanation.refusal.iter().map(|each| refusal(page, each)) }
            <div class="cards">
                { amounts("Request", &explanation.request) }
                { amounts("Limit", &explanation.limit) }
                <div class="card">
                    <h3>{ "QoS" }</h3>
                    <button type="button" class="verdict" data-lines={lines(&qos.reason.lines)} disabled={lacks(Tab::Qos)} onclick={opens(Tab::Qos)}>{ qos.class.to_string() }</button>
                </div>
                <div class="card">
                    <h3>{ "Fit" }</h3>
                    <button type="button" class={classes!("verdict", tone(fit.tone))} disabled={lacks(Tab::Fit)} onclick={opens(Tab::Fit)}>{ &fit.verdict }</button>
                </div>
            </div>
            { tabs::of_workload(page, tab) }
            { tabs::panel(tab, match tab {
                Tab::Breakdown => breakdown::view(page, &explanation.breakdown),
                Tab::Qos => qos::view(page, qos, explanation.index),
                Tab::Cgroups => cgroups::view(page, &explanation.cgroups, overview),
                Tab::Fit => fit::view(page, fit),
                Tab::Panel(_) => panel,
            }) }
        </>
    }
}

fn amounts(title: &'static str, card: &Card) -> Html {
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

fn refusal(page: &Page, refusal: &Refusal) -> Html {
    html! {
        <div class={classes!("banner", tone(refusal.tone))}>
            <p>{ prose(&refusal.headline) }</p>
            for cause in &refusal.causes {
                <p data-lines={lines(&cause.lines)}><samp>{ prose(&cause.text) }</samp>{ line_link(&cause.lines) }</p>
            }
            { for refusal.command.iter().map(|text| command(page, text)) }
        </div>
    }
}
