//! What the page opens with when there is no error and no warning. It is green only if everything was checked.

use podcalc_core::facts::{ClusterUsage, Facts, InputTotals, Verdict};
use podcalc_core::stages::quantity::MEMORY;
use podcalc_core::stages::simulate::focus::Focus;
use podcalc_core::stages::simulate::limits::{LimitVerdict, OwnLimits};
use podcalc_yaml::count;

use crate::Tone;
use crate::unknown::{in_plain_words, what_is_missing};

pub(crate) fn all_clear(facts: &Facts, totals: &InputTotals<'_>) -> (String, Tone) {
    if is_usage_over_a_memory_limit(facts) {
        let verdict = "A container uses more memory than its limit allows. The Memory view, under load, says which.";
        return (verdict.into(), Tone::Bad);
    }
    let pods = totals.all.pods;
    let missing = facts.unknowns.doubt(Verdict::Any).map(|gap| in_plain_words(&what_is_missing(facts, gap)));
    let doubt = if totals.assumes_classes {
        "A class that a pod names is not in your YAML, so podcalc assumes that it exists."
    } else if let Some(missing) = &missing {
        missing
    } else if pods == 0 {
        "No pod would run."
    } else if facts.pods().iter().all(|pod| pod.hosting.is_some()) {
        "The platform starts nodes to suit the pods, and podcalc can only estimate what it does."
    } else if !facts.has_any_node() {
        "Paste a Node to see whether there is room."
    } else {
        let usage = ClusterUsage::of(facts);
        if !usage.everything_fits() {
            return ("Some pods have no node. The Nodes view says why.".into(), Tone::Bad);
        }
        if usage.unchecked == 0 {
            return (good_news(pods, facts), Tone::Good);
        }
        &node_not_pasted(facts).unwrap_or("podcalc cannot check everything that decides where a pod goes.".into())
    };
    (format!("No problem was found. {doubt}"), Tone::Plain)
}

/// Says so if some pods are bound to a node that the input lacks, though it has others.
pub(crate) fn node_not_pasted(facts: &Facts) -> Option<String> {
    if ClusterUsage::of(facts).unchecked == 0 {
        return None;
    }
    let mut running = facts.pods().iter().filter(|pod| pod.own_pods() > 0 && facts.is_bound(pod));
    let node = &running.find(|pod| facts.has_unchecked_placement(pod))?.spec.node_name.as_ref()?.value;
    Some(format!("Some pods are on the node {node}, which is not in your YAML. Paste it, if it still exists."))
}

fn is_usage_over_a_memory_limit(facts: &Facts) -> bool {
    if facts.usage.is_empty() {
        return false;
    }
    let simulation = facts.simulation();
    OwnLimits::new(simulation, Focus::new(simulation, None, None), MEMORY).verdict() == LimitVerdict::Over
}

/// It does not say that Kubernetes accepts the pods, since only the fields that podcalc reads were checked.
fn good_news(pods: u64, facts: &Facts) -> String {
    let subject = if pods == 1 { "this pod fits".into() } else { format!("all {pods} pods fit") };
    let nodes = match (facts.nodes.len(), facts.planned_nodes()) {
        (1, 0) => "the node".into(),
        (_, 0) if pods == 1 => "one of the nodes".into(),
        (nodes, 0) => format!("the {}", count(nodes, "node")),
        _ => crate::cluster::nodes_in_words(facts),
    };
    format!("No problem was found, and {subject} on {nodes}.")
}
