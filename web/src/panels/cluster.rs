//! Every node as bars filled by workload, and what happens without a node or a zone.

use podcalc_core::Scenario;
use podcalc_view::{Cluster, ClusterNode};
use yew::prelude::*;

use super::node_offers;
use crate::answers::Tab;
use crate::app::{Action, Page};
use crate::widgets::{command, footer, lines, prose, reference, stacked_bar, swatch, tone};

type Lost = fn(&mut Scenario) -> &mut Vec<String>;

const LOST_NODES: Lost = |scenario| &mut scenario.lost_nodes;
const LOST_ZONES: Lost = |scenario| &mut scenario.lost_zones;

pub fn view(page: &Page, cluster: &Cluster) -> Html {
    if cluster.nodes.is_empty() && cluster.lost_nodes.is_empty() {
        return html! {
            <div class="empty">
                <p>{ "Paste your nodes to see where every pod goes, and what stays Pending." }</p>
                { command(page, "kubectl describe nodes") }
                { node_offers(page) }
            </div>
        };
    }
    let scenario = &page.options.scenario;
    let lost_nodes = cluster.lost_nodes.iter().filter(|name| scenario.lost_nodes.contains(name));
    html! {
        <>
            <p class={classes!("lead", tone(cluster.tone))}>{ &cluster.headline }</p>
            <ul class="outlook">
                for (index, why) in &cluster.pending {
                    <li data-lines={lines(&why.lines)}>
                        { prose(&why.text) }{ " " }
                        <button type="button" class="link" onclick={let index = *index; page.on(move || Action::OpenWorkload(index, Tab::Fit))}>{ "Open" }</button>
                    </li>
                }
            </ul>
            <p class="aside">{ cluster.remarks.join(" ") }</p>
            <div class="offers">
                for zone in cluster.zones.iter().filter(|zone| cluster.zones.len() > 1 || scenario.lost_zones.contains(zone)) {
                    { toggle(page, LOST_ZONES, zone, zone) }
                }
                { for lost_nodes.map(|name| toggle(page, LOST_NODES, name, name)) }
            </div>
            <ul class="legend">
                for (colour, name) in &cluster.legend {
                    <li data-lines={lines(&name.lines)}>{ swatch(Some(*colour)) }{ &name.text }</li>
                }
            </ul>
            <ul class="cluster">{ for cluster.nodes.iter().map(|each| node(page, each)) }</ul>
            if cluster.unlisted_nodes > 0 {
                <p class="aside">{ format!("{} more nodes are not drawn.", cluster.unlisted_nodes) }</p>
            }
            { footer(page, &cluster.footer) }
        </>
    }
}

/// Takes a node or a zone away, or brings it back.
fn toggle(page: &Page, list: Lost, name: &str, called: &str) -> Html {
    let name = name.to_string();
    let is_lost = list(&mut page.options.scenario.clone()).contains(&name);
    let verb = if is_lost { "Bring back" } else { "Take away" };
    let label = format!("{verb} {name}");
    let onclick = page.setting(move |options, _| {
        let lost = list(&mut options.scenario);
        if is_lost { lost.retain(|other| *other != name) } else { lost.push(name.clone()) }
    });
    html! { <button type="button" class={classes!("small", is_lost.then_some("primary"))} aria-label={label} {onclick}>{ format!("{verb} {called}") }</button> }
}

fn node(page: &Page, node: &ClusterNode) -> Html {
    html! {
        <li>
            <p>
                <span><strong>{ reference(&node.name.lines, None, html! { { &node.name.text } }) }</strong>{ " " }<span class="aside">{ &node.about }</span></span>
                { toggle(page, LOST_NODES, &node.name.text.to_string(), "") }
            </p>
            for bar in &node.bars {
                <div class="load">
                    <span class="label" title={bar.title.clone()}>{ &bar.title }</span>
                    { stacked_bar(&bar.segments) }
                    <small>{ &bar.caption }</small>
                </div>
            }
        </li>
    }
}
