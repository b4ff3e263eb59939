//! The autoscalers' view: each workload's HPA, a step in its load, and its VPA.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::WorkloadKind;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::simulate::focus::Focus;
use podcalc_core::stages::simulate::horizontal::Horizontal;
use podcalc_core::stages::simulate::replica_room::ReplicaRoom;
use podcalc_yaml::{Yaml, write_document};

use super::horizontal::{horizontal_section, horizontal_verdict};
use super::load_step::load_step_section;
use super::shortlist::Shortlist;
use super::vertical::vertical_section;
use super::{LoadView, Offer, Section};
use crate::{Context, Tone};

const MODEL: &str = "The autoscalers are simulated with their default settings. Load is spread evenly over the ready \
    pods. A new node is a copy of the node chosen under Capacity, or else of the first node that the pod fits.";

pub(super) fn autoscalers_view(context: Context<'_>, focus: Focus) -> LoadView {
    let mut view = LoadView::default();
    let mut autoscaled = focus.subjects(context.simulation());
    autoscaled.retain(|workload| has_autoscaler(&context.pods()[*workload]));
    if autoscaled.is_empty() {
        view.sections.push(no_autoscaler_section(context, focus));
        return view;
    }
    let shortlist = Shortlist::new(context, autoscaled, &|workload| judge(context, workload));
    view.footer.caveats.extend(shortlist.caveat("with an autoscaler that fails or is about to scale"));
    let mut shown = shortlist.shown;
    shown.order_by_cached_key(|workload| judge(context, *workload) != Tone::Bad);
    for workload in shown {
        if let Some(horizontal) = Horizontal::new(context.simulation(), workload) {
            let room = ReplicaRoom::new(context.simulation(), &horizontal);
            view.sections.push(horizontal_section(context, &horizontal, room));
            view.sections.extend(load_step_section(context, &horizontal, room));
        }
        view.sections.extend(vertical_section(context, workload));
    }
    view.caveat(MODEL);
    view.confirm("kubectl describe hpa -A");
    // A plain cluster does not have this kind, and kubectl fails on it.
    if !context.inventory.vertical_autoscalers.is_empty() {
        view.confirm("kubectl describe vpa -A");
    }
    view.confirm("kubectl get events -A --field-selector reason=TriggeredScaleUp");
    view
}

fn has_autoscaler(pod: &Pod) -> bool {
    pod.count.autoscaler.is_some() || pod.count.vertical_autoscaler.is_some()
}

/// What the autoscalers do now. No slider changes whether this is `Bad`, so sections can be ordered by that.
/// The step in load is left out, because it schedules replicas on a copy of the whole cluster.
fn judge(context: Context<'_>, workload: WorkloadId) -> Tone {
    let of_horizontal = match Horizontal::new(context.simulation(), workload) {
        Some(horizontal) if horizontal.has_failing_metric() => Tone::Bad,
        Some(horizontal) => horizontal_verdict(&horizontal).tone,
        None => Tone::Plain,
    };
    let of_vertical = vertical_section(context, workload).map_or(Tone::Plain, |section| section.tone);
    of_horizontal.max(of_vertical)
}

fn no_autoscaler_section(context: Context<'_>, focus: Focus) -> Section {
    let lead = "Paste a HorizontalPodAutoscaler or a VerticalPodAutoscaler with its workload, to see how it scales.";
    let mut section = Section::new("", lead);
    section.offers.push(Offer::Command("kubectl get deployment,hpa -o yaml".into()));
    if let Some(pod) = first_scalable(&context, focus) {
        section.offers.push(Offer::Append("Add a sample HPA".into(), sample_hpa(pod)));
    }
    section
}

fn first_scalable<'a>(context: &'a Context<'_>, focus: Focus) -> Option<&'a Pod> {
    for (workload, pod) in WorkloadId::enumerate(context.pods()) {
        let is_in_focus = focus.workload.is_none_or(|open| open == workload);
        if is_in_focus && matches!(pod.workload.kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet) {
            return Some(pod);
        }
    }
    None
}

/// An HPA that holds CPU at 70% of the request, with up to four times today's replicas.
fn sample_hpa(pod: &Pod) -> String {
    let meta = &pod.workload.meta;
    let mut metadata = vec![("name".into(), Yaml::text(&meta.name))];
    if let Some(namespace) = &meta.namespace {
        metadata.push(("namespace".into(), Yaml::text(namespace)));
    }
    let scale_target = Yaml::map([
        ("apiVersion", Yaml::text("apps/v1")),
        ("kind", Yaml::text(&pod.workload.kind_name)),
        ("name", Yaml::text(&meta.name)),
    ]);
    let target = Yaml::map([("type", Yaml::text("Utilization")), ("averageUtilization", Yaml::Number(70))]);
    let resource = Yaml::map([("name", Yaml::text("cpu")), ("target", target.on_one_line())]);
    let metric = Yaml::map([("type", Yaml::text("Resource")), ("resource", resource)]);
    let min_replicas = pod.count.desired.max(1);
    let max_replicas = min_replicas.saturating_mul(4).min(i32::MAX as u64);
    let spec = Yaml::map([
        ("scaleTargetRef", scale_target.on_one_line()),
        ("minReplicas", Yaml::Number(min_replicas)),
        ("maxReplicas", Yaml::Number(max_replicas)),
        ("metrics", Yaml::List(vec![metric])),
    ]);
    write_document(&Yaml::map([
        ("apiVersion", Yaml::text("autoscaling/v2")),
        ("kind", Yaml::text("HorizontalPodAutoscaler")),
        ("metadata", Yaml::Map(metadata)),
        ("spec", spec),
    ]))
}
