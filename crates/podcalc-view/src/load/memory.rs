//! Three ways to die for memory, and two for disk.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{NodeId, WorkloadId};
use podcalc_core::stages::quantity::{EPHEMERAL_STORAGE, MEMORY, Quantity, say};
use podcalc_core::stages::simulate::limits::Standing;
use podcalc_core::stages::simulate::usage::PodUsage;
use podcalc_yaml::{code, listed, markup, number, quoted};

use super::{Bar, Focus, LoadView, Offer, Paint, Section};
use crate::bar::share;
use crate::{Context, Phrase, Tone, confirm};

/// `usage` against `bound`, which has a line.
fn gauge(label: Phrase, usage: Quantity, bound: Quantity) -> Bar {
    let whole = usage.max(bound);
    let parts = vec![(Paint::Active, share(usage.min(bound), whole)), (Paint::Over, share(whole - bound, whole))];
    let caption = format!("{} of {}", say(MEMORY, usage), say(MEMORY, bound));
    Bar { label, depth: 0, parts, marks: vec![share(bound, whole)], caption }
}

fn uses_disk(pod: &Pod) -> bool {
    pod.requests.contains(EPHEMERAL_STORAGE) || !pod.spec.size_limits.is_empty()
}

impl Context<'_> {
    pub(super) fn memory_view(&self, focus: Focus, view: &mut LoadView) {
        let tenants = focus.node.map(|node| self.simulation().tenants(node)).unwrap_or_default();
        let is_here = |workload, _: &Pod| {
            focus.workload.is_some()
                || tenants.is_empty()
                || tenants.iter().any(|each| self.root(each.workload) == workload)
        };
        let subjects = self.subjects(focus, view, &is_here);
        let knobs = |resource| subjects.iter().flat_map(|workload| self.usage_knobs(*workload, resource)).collect();
        let mut usage = Section { knobs: knobs(MEMORY), ..Section::new("Usage", "") };
        if self.usage.is_empty() {
            usage.note("Move the sliders, or paste what pods really use:");
            usage.offers.push(Offer::Command(confirm::TOP.into()));
        }
        view.sections.extend([usage, self.own_limits(&subjects, MEMORY)]);
        view.node = focus.node;
        match focus.node {
            Some(node) if tenants.is_empty() => {
                view.sections.push(Section::new(quoted(self.nodes[node].name()), "No pod runs on this node."))
            }
            Some(node) => view.sections.extend([
                self.eviction(node, &tenants, MEMORY),
                self.oom(node, &tenants),
                self.burst(node, &tenants),
            ]),
            None => view.sections.push(Section::needing_node(
                "When the node runs short",
                "whom the kubelet evicts, and whom the kernel kills",
            )),
        }
        if subjects.iter().any(|workload| uses_disk(&self.pods()[*workload])) {
            view.sections
                .push(Section { knobs: knobs(EPHEMERAL_STORAGE), ..self.own_limits(&subjects, EPHEMERAL_STORAGE) });
            view.sections.extend(
                focus.node.filter(|_| !tenants.is_empty()).map(|node| self.eviction(node, &tenants, EPHEMERAL_STORAGE)),
            );
        }
        view.assume("This is a model. A container without a reading uses its request, each is one process, and none of its memory can be reclaimed. The system stays within its reservations.");
        view.footer.confirm.push(confirm::last_state(focus.workload.map(|workload| &self.pods()[workload])));
        view.confirm(&[
            "kubectl get events -A --field-selector reason=Evicted",
            "increase(container_oom_events_total[1h])",
        ]);
    }

    fn own_limits(&self, subjects: &[WorkloadId], resource: &str) -> Section {
        let simulation = self.simulation();
        let (mut section, mut over) = (Section::default(), Vec::new());
        for workload in subjects {
            let samples = simulation.samples(*workload);
            let fullest = samples.iter().max_by_key(|(holder, sample)| sample.total(simulation.pod(*holder), resource));
            let Some((holder, sample)) = fullest else { continue };
            for standing in simulation.against_limits(*holder, sample, resource) {
                let Standing { container, usage, limit, span } = standing;
                let name = container.map_or_else(
                    || format!("pod {}", simulation.pod(*holder).workload.name()),
                    |index| self.called(*holder, index),
                );
                over.extend(standing.is_over().then(|| quoted(&name)));
                section.bars.push(gauge(self.phrase([span], name), usage, limit));
            }
            for (volume, limit) in simulation.pod(*workload).spec.size_limits.iter().filter(|_| resource != MEMORY) {
                let text = markup![
                    "It is evicted too if the emptyDir ",
                    quoted(volume),
                    " passes ",
                    say(resource, limit.quantity),
                    "."
                ];
                section.notes.push(self.phrase([limit.span], text));
            }
        }
        let (title, fate) = match resource {
            MEMORY => (
                "1. Killed at its own limit",
                markup![
                    "The kernel kills it, however empty the node is, and it restarts in place as ",
                    code("OOMKilled"),
                    "."
                ],
            ),
            _ => (
                "Disk: evicted at its own limit",
                "The kubelet evicts the whole pod, however empty the disk is.".into(),
            ),
        };
        section.title = title.into();
        (section.lead.text, section.tone) = match (section.bars.is_empty(), over.is_empty()) {
            (true, _) => ("There is no limit, so only the node bounds it.".into(), Tone::Plain),
            (_, true) => ("Nothing is over its limit.".into(), Tone::Good),
            _ => (markup!["Over the limit: ", listed(over), ". ", fate], Tone::Bad),
        };
        section
    }

    fn tenant_label(&self, tenant: &PodUsage) -> String {
        let name = self.simulation().tenant_name(tenant);
        if tenant.copies > 1 { format!("{name} ×{}", tenant.copies) } else { name }
    }

    fn eviction(&self, node: NodeId, tenants: &[PodUsage], resource: &str) -> Section {
        let (simulation, machine) = (self.simulation(), &self.nodes[node]);
        let (used, allocatable) = (simulation.used(tenants, resource), machine.allocatable(resource));
        let order = simulation.eviction_order(tenants, resource);
        let is_short = used > allocatable && allocatable.is_positive();
        let lead = match order.first().map(|first| quoted(&simulation.tenant_name(&tenants[first.tenant]))) {
            None => "Every pod here is critical, so none is evicted.".into(),
            Some(first) if is_short => {
                markup!["The pods use more than is allocatable, so the kubelet evicts ", first, " first."]
            }
            Some(first) => markup!["If the node ran short now, ", first, " would go first."],
        };
        let title =
            if resource == MEMORY { "2. Evicted by the kubelet" } else { "Disk: evicted when the node runs short" };
        let mut section = Section { tone: if is_short { Tone::Bad } else { Tone::Plain }, ..Section::new(title, lead) };
        section.bars.extend(
            allocatable
                .is_positive()
                .then(|| gauge(self.phrase([machine.written.meta.span], &**machine.name()), used, allocatable)),
        );
        section.note("Pods over their request go first, then those of lower priority, then those more bytes over. The QoS class plays no part.");
        let mut rows = order.iter().map(|each| {
            let (tenant, said) = (&tenants[each.tenant], |amount| say(resource, amount));
            let pod = simulation.pod(tenant.workload);
            let excess = if each.excess().is_positive() { said(each.excess()) } else { "–".into() };
            vec![
                self.tenant_label(tenant),
                said(each.usage),
                said(each.request),
                excess,
                pod.priority.to_string(),
                pod.qos.to_string(),
            ]
        });
        section.tabulate(&["First to go", "Usage", "Request", "Over by", "Priority", "QoS"], &mut rows);
        section
    }

    fn oom(&self, node: NodeId, tenants: &[PodUsage]) -> Section {
        let order = self.simulation().oom_order(node, tenants);
        let name = |tenant: usize, container| {
            let tenant = &tenants[tenant];
            format!("{}/{}", self.simulation().tenant_name(tenant), self.container_name(tenant.workload, container))
        };
        let lead = order.first().map(|first| {
            markup![
                "If memory runs out between the kubelet's checks, 10 s apart, the kernel kills ",
                quoted(&name(first.tenant, first.container)),
                "."
            ]
        });
        let mut section = Section::new("3. Killed when the node runs out", lead.unwrap_or_default());
        section.note(markup![
            "Badness is the pages in use, plus ",
            code("oom_score_adj"),
            " thousandths of the node's pages. Priority plays no part."
        ]);
        let mut rows = order.iter().map(|each| {
            vec![
                name(each.tenant, each.container),
                say(MEMORY, each.usage),
                each.adjustment.to_string(),
                number(each.badness),
            ]
        });
        section.tabulate(&["First to die", "Usage", "oom_score_adj", "Badness"], &mut rows);
        section
    }

    fn burst(&self, node: NodeId, tenants: &[PodUsage]) -> Section {
        let burst = self.simulation().burst(node, tenants);
        let victim = burst
            .order
            .first()
            .map(|first| markup![", with ", quoted(&self.simulation().tenant_name(&tenants[first.tenant]))]);
        let (lead, tone) = match burst.percent {
            None => ("Every pod can reach its limit at once.".into(), Tone::Good),
            Some(percent) => (
                markup![
                    "They get ",
                    percent,
                    "% of the way from requests to limits. Then eviction begins",
                    victim.unwrap_or_default(),
                    "."
                ],
                Tone::Caution,
            ),
        };
        let mut section = Section { tone, ..Section::new("If all burst together", lead) };
        section.bars = [("Requests", burst.requests), ("Limits", burst.limits)]
            .map(|(label, amount)| {
                let whole = burst.limits.max(burst.allocatable);
                let mut bar = gauge(label.to_string().into(), amount, burst.allocatable);
                let scale = share(amount.max(burst.allocatable), whole);
                bar.parts.iter_mut().map(|(_, share)| share).chain(&mut bar.marks).for_each(|share| *share *= scale);
                bar
            })
            .into();
        if tenants.iter().any(|tenant| !self.pods()[tenant.workload].limits.contains(MEMORY)) {
            section.note("A pod without a limit counts as all of allocatable.");
        }
        section
    }
}
