//! Each node's verdict, and the waterfall of one.

use podcalc_view::{Fit, Gauge, NodeVerdict, ScoreBar, Scores, Waterfall, WaterfallKind, WaterfallRow};
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::bars::span_of_bar;
use crate::panels::node_offers;
use crate::widgets::{colour, command, figure, footer, lines, prose, sentence, sentences, swatch, tone};

pub fn view(page: &Page, fit: &Fit) -> Html {
    let Some(detail) = &fit.detail else {
        return html! {
            <div class="empty">
                <p>{ prose(&fit.summary) }{ " Paste a Node to see how this pod fits, and its pods to see what is left." }</p>
                { command(page, "kubectl describe nodes") }
                { node_offers(page) }
            </div>
        };
    };
    html! {
        <>
            <p class="lead">{ prose(&fit.summary) }</p>
            { sentences("outlook", &fit.outlook) }
            if let Some(message) = &fit.message {
                <samp class="event">{ message }</samp>
            }
            <ul class="nodes">{ for fit.nodes.iter().map(|each| node(page, each, fit.nodes.len() > 1 && each.name.text.to_string() == detail.name)) }</ul>
            if fit.unlisted_nodes > 0 {
                <p class="aside">{ format!("{} more nodes are not listed.", fit.unlisted_nodes) }</p>
            }
            { for fit.scores.iter().map(scores) }
            { for detail.waterfalls.iter().map(|each| waterfall(each, &detail.name)) }
            { footer(page, &fit.footer) }
        </>
    }
}

fn node(page: &Page, node: &NodeVerdict, is_chosen: bool) -> Html {
    let name = node.name.text.to_string();
    html! {
        <li class={is_chosen.then_some("chosen")}>
            <p>
                <button type="button" class="link" data-lines={lines(&node.name.lines)} aria-pressed={is_chosen.to_string()}
                    onclick={page.on(move || Action::ShowNode(name.clone()))}>{ prose(&node.name.text) }</button>
                { " " }<strong class={tone(node.tone)}>{ format!("{}.", node.verdict) }</strong>
                if let [reason] = &node.reasons[..] {
                    { " " }{ sentence(reason) }
                }
            </p>
            if node.reasons.len() > 1 {
                { sentences("reasons", &node.reasons) }
            }
            <div class="gauges">{ for node.gauges.iter().map(gauge) }</div>
        </li>
    }
}

fn scores(scores: &Scores) -> Html {
    let bar = |bar: &ScoreBar| {
        let mut start = 0.0;
        let parts = scores.plugins.iter().zip(&bar.parts).map(|((plugin, _), (_, share))| {
            start += share;
            span_of_bar(colour(*plugin), start - share, *share)
        });
        let parts: Html = parts.collect();
        let spoken: Vec<_> =
            scores.plugins.iter().zip(&bar.parts).map(|((_, name), (points, _))| format!("{name} {points}")).collect();
        html! {
            <div class={classes!("phase", "score", (!bar.mark.is_empty()).then_some("peak"))} title={spoken.join(", ")}>
                <span class="label">{ &bar.node }</span>
                <svg class="bar" role="img" aria-label={format!("{} in all. {}", bar.total, spoken.join(", "))}>{ parts }</svg>
                <span>{ bar.total }</span>
                <span class="mark">if !bar.mark.is_empty() { { format!("◂ {}", bar.mark) } }</span>
            </div>
        }
    };
    html! {
        <section>
            <h3>{ "Scores" }</h3>
            <ul class="legend">{ for scores.plugins.iter().map(|(plugin, name)| html! { <li>{ swatch(Some(*plugin)) }{ name }</li> }) }</ul>
            { for scores.bars.iter().map(bar) }
            <p class="aside">{ &scores.common }</p>
        </section>
    }
}

fn gauge(gauge: &Gauge) -> Html {
    html! {
        <div class="gauge" data-lines={lines(&gauge.needed.lines)}>
            <span class={(!gauge.fits).then_some("bad")}>{ if gauge.fits { "" } else { "✗ " } }{ &gauge.title }</span>
            <svg class="bar track" aria-hidden="true">
                { span_of_bar("held", 0.0, gauge.held_share) }
                { span_of_bar(if gauge.fits { "this-pod" } else { "short" }, gauge.held_share, gauge.needed_share) }
            </svg>
            <small title={gauge.free.exact.clone()}>{ format!("needs {}, {} free", gauge.needed.text, gauge.free.text) }</small>
        </div>
    }
}

fn waterfall(waterfall: &Waterfall, node: &str) -> Html {
    html! {
        <section class="waterfall">
            <h3>{ &waterfall.title }<span class="aside">{ format!(" on {node}") }</span></h3>
            { for waterfall.rows.iter().map(fall) }
        </section>
    }
}

fn fall(row: &WaterfallRow) -> Html {
    let (class, is_taken) = match row.kind {
        WaterfallKind::Level => ("whole", false),
        WaterfallKind::Reserved => ("reserved", true),
        WaterfallKind::Held => ("held", true),
        WaterfallKind::ThisPod => ("this-pod", true),
        WaterfallKind::Left => ("left", false),
        WaterfallKind::Short => ("short", false),
    };
    html! {
        <div class={classes!("fall", is_taken.then_some("taken"))} data-lines={lines(&row.amount.lines)}>
            <span class="label" title={row.label.clone()}>{ if is_taken { "− " } else { "" } }{ &row.label }</span>
            <svg class="bar" aria-hidden="true">{ span_of_bar(class, row.start, row.width) }</svg>
            { figure(&row.amount) }
        </div>
    }
}
