//! `oom_score_adj`: 1000 - 1000 × memory request ÷ node memory, within 3 to 999 for a Burstable pod.

use super::Host;
use crate::admission::Pod;
use crate::model::{Container, Role, Side};
use crate::pod::{Counting, QosClass, Total};
use crate::quantity::{MEMORY, Quantity};
use crate::source::Working;

const GUARANTEED: i128 = -997;
const BEST_EFFORT: i128 = 1000;

/// `None` when it depends on a node and there is none.
pub fn oom_score_adj(host: &Host<'_>, pod: &Pod, container: &Container) -> (Option<i32>, Working) {
    let mut working = host.working();
    let score = match pod.qos {
        _ if pod.is_node_critical() => {
            let class = pod.spec.priority_class_name.as_ref().map(|name| name.span);
            working.step(class, || format!("A `system-node-critical` pod gets {GUARANTEED}, whatever its class."));
            Some(GUARANTEED)
        }
        QosClass::Burstable => burstable(host, pod, container, &mut working),
        class => {
            let score = if class == QosClass::Guaranteed { GUARANTEED } else { BEST_EFFORT };
            working.step([], || format!("Every container of a {class} pod gets {score}."));
            Some(score)
        }
    };
    working.means(|| match score {
        None => "Depends on the node's memory. Paste a Node to see it.".into(),
        Some(GUARANTEED) => "Among the last that the node's OOM killer picks.".into(),
        Some(score) => format!("The OOM killer adds {}% of node memory to its use.", score as f64 / 10.0),
    });
    (score.map(|score| score as i32), working)
}

fn burstable(host: &Host<'_>, pod: &Pod, container: &Container, working: &mut Working) -> Option<i128> {
    let request = |container: &Container| container.resources.quantity(Side::Requests, MEMORY).value();
    let span =
        |container: &Container| container.resources.requests.get(MEMORY).map_or(container.span, |amount| amount.span);
    let mut counted = request(container);
    working.step([span(container)], || {
        format!("`{}` requests {} of memory.", container.name, Quantity::from_bytes(counted))
    });

    let caps = container.role == Role::Sidecar && host.switches.sidecar_oom_score_cap;
    if caps && let Some(app) = pod.spec.apps().min_by_key(|app| request(app)).filter(|app| request(app) > counted) {
        counted = request(app);
        working.step([span(app)], || {
            format!(
                "A sidecar counts for no less than the smallest app container, `{}`: {}.",
                app.name,
                Quantity::from_bytes(counted)
            )
        });
    }
    if let Some(own) = pod.spec.resources.as_ref().and_then(|block| block.positive(Side::Requests, MEMORY)) {
        let unclaimed =
            own.quantity.value() - Total::of(&pod.spec, Side::Requests, MEMORY, Counting::CONTAINERS).or_zero().value();
        let each = unclaimed / pod.spec.containers.len() as i128;
        counted += each;
        working.step([own.span], || {
            format!(
                "Each container also counts an equal part of the pod-level request that none has claimed: {each} bytes."
            )
        });
    }

    let memory = host.node.and_then(|node| node.resources.get(MEMORY)).filter(|memory| memory.capacity.is_positive());
    let unbounded = match memory {
        _ if counted == 0 => BEST_EFFORT,
        None => return None,
        Some(memory) => {
            let score = 1000 - counted.saturating_mul(1000) / memory.capacity.value();
            working.step(memory.capacity_span, || {
                format!(
                    "1000 − 1000 × {} ÷ node capacity {} = {score}.",
                    Quantity::from_bytes(counted),
                    memory.capacity
                )
            });
            score
        }
    };
    let score = unbounded.clamp(1000 + GUARANTEED, BEST_EFFORT - 1);
    if score != unbounded {
        working.step([], || format!("A Burstable container stays within 3 to 999, so {score}."));
    }
    Some(score)
}
