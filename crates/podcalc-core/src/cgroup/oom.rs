//! `oom_score_adj`: 1000 - 1000 × memory request ÷ node memory, within 3 to 999 for a Burstable pod.

use podcalc_yaml::{code, markup};

use super::{Contents, File, Host};
use crate::admission::Pod;
use crate::model::{Container, Role, Side};
use crate::pod::{PodResourcesOptions, QosClass, Total};
use crate::quantity::{MEMORY, Quantity};
use crate::working::Working;

const GUARANTEED: i128 = -997;
const BEST_EFFORT: i128 = 1000;

/// `None` when it depends on a node and there is none.
pub fn oom_score_adj(host: &Host<'_>, pod: &Pod, container: &Container) -> (Option<i32>, Working) {
    let mut working = host.working();
    let score = match pod.qos {
        _ if pod.is_node_critical() => {
            let class = pod.spec.priority_class_name.as_ref().map(|name| name.span);
            working.step(class, || {
                markup!["A ", code("system-node-critical"), " pod gets ", GUARANTEED, ", whatever its class."]
            });
            Some(GUARANTEED)
        }
        QosClass::Burstable => burstable(host, pod, container, &mut working),
        class => {
            let score = if class == QosClass::Guaranteed { GUARANTEED } else { BEST_EFFORT };
            working.step([], || markup!["Every container of a ", class, " pod gets ", score, "."]);
            Some(score)
        }
    };
    working.means(|| match score {
        None => "Depends on the node's memory. Paste a Node to see it.".into(),
        Some(GUARANTEED) => "Among the last that the node's OOM killer picks.".into(),
        Some(score) => markup!["The OOM killer adds ", score as f64 / 10.0, "% of node memory to its use."],
    });
    (score.map(|score| score as i32), working)
}

/// The score as a file, to list beside the container's cgroup files.
pub fn oom_score_adj_file(host: &Host<'_>, pod: &Pod, container: &Container) -> File {
    let (score, working) = oom_score_adj(host, pod, container);
    let contents = score.map_or(Contents::Unknown, |score| Contents::Number(score.into()));
    File::new("oom_score_adj", contents, working)
}

fn burstable(host: &Host<'_>, pod: &Pod, container: &Container, working: &mut Working) -> Option<i128> {
    let request = |container: &Container| container.resources.quantity(Side::Requests, MEMORY).value();
    let span =
        |container: &Container| container.resources.requests.get(MEMORY).map_or(container.span, |amount| amount.span);
    let mut counted = request(container);
    working.step([span(container)], || {
        markup![code(&container.name), " requests ", Quantity::from_bytes(counted), " of memory."]
    });

    let caps = container.role == Role::Sidecar && host.features.sidecar_oom_score_cap;
    if caps && let Some(app) = pod.spec.apps().min_by_key(|app| request(app)).filter(|app| request(app) > counted) {
        counted = request(app);
        working.step([span(app)], || {
            markup![
                "A sidecar counts for no less than the smallest app container, ",
                code(&app.name),
                ": ",
                Quantity::from_bytes(counted),
                "."
            ]
        });
    }
    if let Some(own) = pod.spec.resources.as_ref().and_then(|block| block.positive(Side::Requests, MEMORY)) {
        let unclaimed = own.quantity.value()
            - Total::of(&pod.spec, Side::Requests, MEMORY, PodResourcesOptions::CONTAINERS).or_zero().value();
        let each = unclaimed / pod.spec.containers.len() as i128;
        counted += each;
        working.step([own.span], || {
            markup![
                "Each container also counts an equal part of the pod-level request that none has claimed: ",
                each,
                " bytes."
            ]
        });
    }

    let memory = host.node.and_then(|node| node.resources.get(MEMORY)).filter(|memory| memory.capacity.is_positive());
    let unbounded = match memory {
        _ if counted == 0 => BEST_EFFORT,
        None => return None,
        Some(memory) => {
            let score = 1000 - counted.saturating_mul(1000) / memory.capacity.value();
            working.step(memory.capacity_span, || {
                markup![
                    "1000 − 1000 × ",
                    Quantity::from_bytes(counted),
                    " ÷ node capacity ",
                    memory.capacity,
                    " = ",
                    score,
                    "."
                ]
            });
            score
        }
    };
    let score = unbounded.clamp(1000 + GUARANTEED, BEST_EFFORT - 1);
    if score != unbounded {
        working.step([], || markup!["A Burstable container stays within 3 to 999, so ", score, "."]);
    }
    Some(score)
}
