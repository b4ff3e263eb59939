//! Every node as bars filled by workload, in its zone or pool, and what happens without a node or a zone.

use podcalc_core::{Options, Scenario};
use podcalc_view::{Cluster, ClusterNode, NodeBar, NodeGroup, Phrase, WorkloadId};
use yew::prelude::*;

use crate::bars::{stacked_bar, swatch};
use crate::controls::{Binding, button, send};
use crate::copyable::command;
use crate::offers::{Offers, node_offers};
use crate::tab::Tab;
use crate::widgets::{aside, footer, inline_aside, lines, plain_text, prose, reference, tone_class};

/// What a scenario can remove.
#[derive(Clone, Copy)]
enum Loss {
    Node,
    Zone,
}

impl Loss {
    fn names(self, scenario: &Scenario) -> &[String] {
        match self {
            Self::Node => &scenario.lost_nodes,
            Self::Zone => &scenario.lost_zones,
        }
    }

    fn names_mut(self, scenario: &mut Scenario) -> &mut Vec<String> {
        match self {
            Self::Node => &mut scenario.lost_nodes,
            Self::Zone => &mut scenario.lost_zones,
        }
    }
}

pub fn view(
    cluster: &Cluster,
    options: &Binding<Options>,
    offers: &Offers,
    on_open: &Callback<(WorkloadId, Tab)>,
) -> Html {
    if cluster.nodes.is_empty() && cluster.lost_nodes.is_empty() {
        return without_nodes(offers);
    }
    html! {
        <>
            <p class={classes!("lead", tone_class(cluster.tone))}>{ &cluster.headline }</p>
            <ul class="outlook">
                for (workload, reason) in &cluster.pending {
                    { pending(*workload, reason, on_open) }
                }
            </ul>
            <ul class="remarks">{ for cluster.remarks.iter().map(|remark| html! { <li>{ remark }</li> }) }</ul>
            { loss_buttons(cluster, options) }
            <ul class="legend">
                for (colour, name) in &cluster.legend {
                    <li data-lines={lines(&name.lines)}>{ swatch(Some(*colour)) }{ plain_text(&name.text) }</li>
                }
            </ul>
            <div class="node-groups">{ for cluster.groups.iter().map(|each| group(each, cluster, options)) }</div>
            if !cluster.pools.is_empty() {
                <div class="node-groups">{ for cluster.pools.iter().map(|each| group(each, cluster, options)) }</div>
            }
            if cluster.unlisted_nodes > 0 {
                { aside(&format!("Nodes that are counted but not drawn: {}.", cluster.unlisted_nodes)) }
            }
            { footer(&cluster.footer) }
        </>
    }
}

fn without_nodes(offers: &Offers) -> Html {
    html! {
        <div class="empty">
            <p>{ "Paste your nodes to see where each pod runs, and which pods stay Pending." }</p>
            { command("kubectl describe nodes") }
            { node_offers(offers) }
        </div>
    }
}

fn pending(workload: WorkloadId, reason: &Phrase, on_open: &Callback<(WorkloadId, Tab)>) -> Html {
    html! {
        <li data-lines={lines(&reason.lines)}>
            { prose(&reason.text) }{ " " }
            { button("link", "Open", send(on_open, (workload, Tab::Fit))) }
        </li>
    }
}

/// A button for each zone, and for each node that was removed by name.
fn loss_buttons(cluster: &Cluster, options: &Binding<Options>) -> Html {
    let scenario = &options.value.scenario;
    let zones = cluster.zones.iter().filter(|zone| cluster.zones.len() > 1 || scenario.lost_zones.contains(zone));
    let nodes = cluster.lost_nodes.iter().filter(|node| scenario.lost_nodes.contains(node));
    html! {
        <div class="offers">
            for zone in zones {
                { loss_button(Loss::Zone, zone.clone(), zone, options) }
            }
            { for nodes.map(|node| loss_button(Loss::Node, node.clone(), node, options)) }
        </div>
    }
}

/// Removes a node or a zone, or restores it. `shown_name` is empty where the name stands beside the button.
fn loss_button(loss: Loss, name: String, shown_name: &str, options: &Binding<Options>) -> Html {
    let is_lost = loss.names(&options.value.scenario).contains(&name);
    let verb = if is_lost { "Restore" } else { "Remove" };
    let label = format!("{verb} {name}");
    let onclick = options.update(move |options, _| {
        let lost = loss.names_mut(&mut options.scenario);
        if is_lost {
            lost.retain(|other| *other != name);
        } else {
            lost.push(name.clone());
        }
    });
    html! {
        <button type="button" class={classes!("small", is_lost.then_some("primary"))} aria-label={label} {onclick}>
            { format!("{verb} {shown_name}") }
        </button>
    }
}

fn group(group: &NodeGroup, cluster: &Cluster, options: &Binding<Options>) -> Html {
    let nodes = cluster.nodes.get(group.listed.clone()).unwrap_or_default();
    // The subtotals of a lone node would only repeat its bars.
    let shows_subtotals = group.has_several_nodes || nodes.is_empty();
    html! {
        <section class={classes!("node-group", (!group.title.is_empty()).then_some("named"))}>
            if !group.title.is_empty() {
                <header>
                    <h3>{ &group.title }{ " " }{ inline_aside(&group.about) }</h3>
                    if shows_subtotals {
                        { for group.subtotals.iter().map(usage_bar) }
                    }
                </header>
            }
            <ul class="cluster">{ for nodes.iter().map(|each| node(each, options)) }</ul>
        </section>
    }
}

fn node(node: &ClusterNode, options: &Binding<Options>) -> Html {
    html! {
        <li>
            <p>
                <span><strong>{ reference(&node.name) }</strong>{ " " }{ inline_aside(&node.about) }</span>
                { loss_button(Loss::Node, plain_text(&node.name.text), "", options) }
            </p>
            { for node.bars.iter().map(usage_bar) }
        </li>
    }
}

fn usage_bar(bar: &NodeBar) -> Html {
    html! {
        <div class="load">
            <span class="label">{ &bar.title }</span>
            <small>{ &bar.caption }</small>
            { stacked_bar(&bar.segments) }
        </div>
    }
}
