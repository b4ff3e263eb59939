//! Requests and limits from usage, and what they free.

use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::{Detail, Side};
use podcalc_core::stages::quantity::{CPU, MEMORY, Quantity, noun, say};
use podcalc_core::stages::review::Fix;
use podcalc_core::stages::simulate::right_size::{HEADROOM_PERCENT, RightSize};
use podcalc_yaml::{Markup, count, listed, markup, quoted};

use super::{Focus, LoadView, Offer, Section, change};
use crate::{Context, FixRequest, Tone, confirm};

impl Context<'_> {
    pub(super) fn right_size_view(&self, focus: Focus, view: &mut LoadView) {
        let focus = Focus { workload: focus.workload.map(|workload| self.root(workload)), ..focus };
        if self.usage.is_empty() {
            let mut section = Section::new(
                "",
                "Paste what the pods use, or move the sliders, to get requests and limits that match.",
            );
            section.offers.push(Offer::Command(confirm::TOP.into()));
            view.sections.push(section);
        }
        let subjects = self.subjects(focus, view, &|workload, pod| {
            let is_read = || self.simulation().samples(workload).iter().any(|(_, sample)| sample.name.is_some());
            pod.workload.meta.detail != Detail::Totals
                && (self.usage.is_empty() || focus.workload.is_some() || is_read())
        });
        for workload in subjects {
            let mut section = Section::new(quoted(&self.pods()[workload].workload.name()), "");
            let [cpu, memory] = [CPU, MEMORY].map(|resource| self.usage_knobs(workload, resource));
            section.knobs = cpu.into_iter().zip(memory).flat_map(<[_; 2]>::from).collect();
            if let Some(found) = self.simulation().right_size(workload) {
                self.suggest(workload, &found, &mut section);
            }
            view.sections.push(section);
        }
        view.assume(format!("This is a model. Requests follow the busiest replica, and a memory limit is {HEADROOM_PERCENT}% above its request. A reading is of one moment, so take it at peak load."));
        view.confirm(&[
            "max_over_time(container_memory_working_set_bytes[7d])",
            "quantile_over_time(0.9, rate(container_cpu_usage_seconds_total[5m])[7d:])",
        ]);
    }

    fn suggest(&self, workload: WorkloadId, found: &RightSize, section: &mut Section) {
        let (pod, (verdict, tone)) = (&self.pods()[workload], self.verdict_on(workload, &found.pod));
        let side = |verb: &str, size: fn(Quantity) -> Quantity| {
            let amounts = [CPU, MEMORY].into_iter().zip(found.freed.map(size)).filter(|(_, size)| size.is_positive());
            let amounts = listed(amounts.map(|(resource, size)| super::amount_of(resource, size)));
            (!amounts.is_empty()).then(|| markup![verb, " ", amounts])
        };
        let effects: Vec<_> = side("frees", |freed| freed)
            .into_iter()
            .chain(side("takes another", |freed| Quantity::ZERO - freed))
            .collect();
        section.lead.text = match effects.is_empty() {
            true => "The requests match the usage.".into(),
            false if found.replicas == 1 => markup!["This ", Markup::join(&effects, ", and "), "."],
            false => markup!["Over ", count(found.replicas, "pod"), ", this ", Markup::join(&effects, ", and "), "."],
        };
        section.tone = if tone == Tone::Bad { tone } else { Tone::Plain };
        section.note(verdict);
        if pod.count.autoscaler.is_some() {
            section.note("Its HPA divides by the request, so a lower one makes it scale up sooner.");
        }
        let requests: Vec<_> = found.amounts.iter().filter(|(new, _)| new.side == Side::Requests).collect();
        let mut rows = requests.iter().map(|(new, usage)| {
            let [request, limit] = Side::BOTH.map(|side| {
                let amount = |pod: &podcalc_core::stages::admission::Pod| {
                    Some(pod.spec.containers.get(new.container)?.resources.side(side).get(new.resource)?.quantity)
                };
                change(new.resource, [amount(pod), amount(&found.pod)])
            });
            vec![
                format!("{} {}", self.container_name(workload, new.container), noun(new.resource)),
                say(new.resource, *usage),
                request,
                limit,
            ]
        });
        section.tabulate(&["Container", "Usage", "Request", "Limit"], &mut rows);
        let is_new = found.pod.requests != pod.requests || found.pod.limits != pod.limits;
        if is_new && tone != Tone::Bad && self.right_size_fix(workload).is_some_and(|fix| fix.applies(&self.map)) {
            section.offers.push(Offer::Fix("Write these amounts".into(), FixRequest::RightSize(workload)));
        }
    }

    pub(crate) fn right_size_fix(&self, workload: WorkloadId) -> Option<Fix> {
        let spec = &self.pods().get(workload.index())?.workload.spec;
        let amounts: Vec<_> = self.simulation().right_size(workload)?.amounts.iter().map(|(new, _)| *new).collect();
        Fix::resize(spec, &amounts)
    }
}
