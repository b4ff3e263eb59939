//! Throttling under a limit, and shares on a saturated node.

use podcalc_core::CgroupVersion;
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{NodeId, WorkloadId};
use podcalc_core::stages::model::Side;
use podcalc_core::stages::quantity::{CPU, Quantity, say};
use podcalc_core::stages::simulate::contention::{Group, Member};
use podcalc_core::stages::simulate::running;
use podcalc_core::stages::simulate::throttling::Throttling;
use podcalc_yaml::{code, count, markup, quoted};

use super::{Bar, Focus, Knob, LoadView, MOST_ROWS, Paint, Section, Setting};
use crate::{Context, Tone, bar, confirm};

/// More periods than this would be too thin to see, so they are drawn as one.
const MOST_PERIODS: i128 = 40;

/// Microseconds as milliseconds.
fn ms(micros: i128) -> String {
    let fraction = format!(".{:03}", micros % 1000);
    format!("{}{} ms", micros / 1000, fraction.trim_end_matches('0').trim_end_matches('.'))
}

impl Context<'_> {
    pub(super) fn cpu_view(&self, focus: Focus, view: &mut LoadView) {
        let (simulation, load) = (self.simulation(), self.simulation().load());
        let throttled = |workload, pod: &Pod| -> Vec<(usize, Throttling)> {
            let under =
                |(index, _)| Some((index, simulation.throttling(workload, index, self.home(pod), load.threads)?));
            running(pod).filter_map(under).take(MOST_ROWS).collect()
        };
        for workload in self.subjects(focus, view, &|workload, pod| !throttled(workload, pod).is_empty()) {
            let found = throttled(workload, &self.pods()[workload]);
            view.sections.extend(found.iter().map(|(container, found)| self.throttling(workload, *container, found)));
        }
        match view.sections.first_mut() {
            Some(first) => {
                first.knobs = vec![
                    Knob::new("Work in a request", Setting::Work, load),
                    Knob::new("Threads", Setting::Threads, load),
                ];
                view.assume("This is a model. A request starts with a period, its threads share the work evenly, and nothing else runs in the container. Real runs differ by the kernel's 5 ms slices.");
            }
            None => view.sections.push(Section::new(
                "Throttling",
                "No container has a CPU quota, so none is throttled. Add a CPU limit to see what one does.",
            )),
        }
        match focus.node {
            Some(node) => {
                view.node = Some(node);
                view.sections.push(self.contention(node));
                view.assume("The shares are a model. Every container is busy, system daemons are idle, and no CPU is set aside for one container.");
            }
            None => view
                .sections
                .push(Section::needing_node("On a saturated node", "who gets how much CPU when all are busy")),
        }
        let pod = focus.workload.map(|workload| &self.pods()[workload]);
        view.footer.confirm.push(confirm::cpu_stat(pod, self.options.cgroup == CgroupVersion::V2));
        view.confirm(&["rate(container_cpu_cfs_throttled_seconds_total[5m])"]);
    }

    fn throttling(&self, workload: WorkloadId, container: usize, found: &Throttling) -> Section {
        let Throttling { bandwidth, work, parallel, throttled_periods: periods, run, last_run, latency, .. } = *found;
        let spec = &self.pods()[workload].spec;
        let mut blocks = [&spec.containers[container].resources].into_iter().chain(&spec.resources);
        let limit = blocks.find_map(|block| block.positive(Side::Limits, CPU)).map(|limit| limit.span);
        let (verdict, tone) = match periods {
            0 => (format!("{} of work takes {}, as it would without the limit.", ms(work), ms(latency)), Tone::Good),
            _ => (
                format!(
                    "{} of work takes {}. Without the limit it takes {}.",
                    ms(work),
                    ms(latency),
                    ms(found.unlimited_latency)
                ),
                Tone::Caution,
            ),
        };

        let span = (latency / bandwidth.period + 1).saturating_mul(bandwidth.period);
        let share = |micros: i128| bar::share_of_count(micros, span);
        let (drawn, each) = if periods > MOST_PERIODS { (1, periods) } else { (periods, 1) };
        let period = [(Paint::Active, run), (Paint::Over, bandwidth.period - run)]
            .map(|(paint, micros)| (paint, share(micros.saturating_mul(each))));
        let marks = (1..span / bandwidth.period).filter(|_| span / bandwidth.period <= MOST_PERIODS + 1);
        let marks: Vec<f64> = marks.map(|index| share(index * bandwidth.period)).collect();
        let bar = |label: &str, parts, micros| Bar {
            label: label.to_string().into(),
            depth: 0,
            parts,
            marks: marks.clone(),
            caption: ms(micros),
        };
        let mut section = Section {
            tone,
            legend: vec![(Paint::Active, "running".into()), (Paint::Over, "throttled until the period ends".into())],
            bars: vec![
                bar(
                    "With the limit",
                    (0..drawn).flat_map(|_| period).chain([(Paint::Active, share(last_run))]).collect(),
                    latency,
                ),
                bar("Without it", vec![(Paint::Active, share(found.unlimited_latency))], found.unlimited_latency),
            ],
            ..Section::new(markup!["Throttling of ", quoted(&self.called(workload, container))], verdict)
        };

        let mut budget = format!("The limit is {} of CPU time in each {}.", ms(bandwidth.quota), ms(bandwidth.period));
        if run < bandwidth.period {
            budget += &format!(" With {} busy, that is gone in {}.", count(parallel, "thread"), ms(run));
        }
        section.notes.push(self.phrase(limit, budget));
        if periods > 0 {
            let (average, limit) = (Quantity::from_milli(work / 1000), Quantity::from_milli(bandwidth.millicores()));
            if average < limit {
                section.note(format!(
                    "One such request a second averages {}, under the limit of {}, and is throttled all the same.",
                    say(CPU, average),
                    say(CPU, limit)
                ));
            }
            section.note(markup![
                "It stalls for ",
                ms(found.stall),
                " over ",
                count(periods, "period"),
                ". ",
                code("cpu.stat"),
                " adds up each CPU's wait, and counts ",
                ms(found.throttled_usec),
                "."
            ]);
        }
        section
    }

    fn contention(&self, node: NodeId) -> Section {
        let (simulation, capacity) = (self.simulation(), self.nodes[node].capacity(CPU));
        let title = markup!["When ", quoted(self.nodes[node].name()), " is saturated"];
        let groups = simulation.contention(node);
        if groups.is_empty() {
            return Section::new(title, "No pod runs on this node.");
        }
        let used: Quantity = groups.iter().map(|group| group.cpu().times(group.copies)).sum();
        let lead = if groups.iter().all(Group::is_capped) && used < capacity {
            format!(
                "Limits and threads hold the pods to {} of its {} CPUs, so weights decide nothing.",
                say(CPU, used),
                say(CPU, capacity)
            )
        } else {
            format!(
                "Its {} CPUs are split by weight at each level, and what one cannot use goes to its siblings.",
                say(CPU, capacity)
            )
        };
        let mut section = Section::new(title, lead);
        let threads = Knob::new("Busy threads each", Setting::BusyThreads, simulation.load());
        section.knobs.push(Knob { value: simulation.busy_threads(node).try_into().unwrap_or(u32::MAX), ..threads });
        self.share_bars(&groups, 0, capacity, &mut section.bars);
        if section.bars.len() > 2 * MOST_ROWS {
            section.note(format!("{} more are not listed.", section.bars.len() - 2 * MOST_ROWS));
            section.bars.truncate(2 * MOST_ROWS);
        }
        section
    }

    fn share_bars(&self, groups: &[Group], depth: u8, capacity: Quantity, bars: &mut Vec<Bar>) {
        for group in groups {
            let (label, paint) = match group.member {
                Member::Tier(name) => (name.to_string().into(), Paint::Plain),
                Member::Pod(workload) => {
                    let workload = &self.pods()[workload].workload;
                    let copies = if group.copies > 1 { format!(" ×{}", group.copies) } else { String::new() };
                    (self.phrase([workload.meta.span], workload.name() + &copies), Paint::Active)
                }
                Member::Container(workload, index) => {
                    let container = &self.pods()[workload].spec.containers[index];
                    (self.phrase([container.span], &*container.name), Paint::Waiting)
                }
            };
            let each = if group.copies > 1 { " each" } else { "" };
            let capped = if group.is_capped() { ", capped" } else { "" };
            let caption = format!("{}{each}, weight {}{capped}", say(CPU, group.cpu()), group.weight);
            let parts = vec![(paint, bar::share(group.cpu().times(group.copies), capacity))];
            bars.push(Bar { label, depth, parts, marks: Vec::new(), caption });
            // A lone container gets all that its pod does.
            if group.children.len() > 1 || matches!(group.member, Member::Tier(_)) {
                self.share_bars(&group.children, depth + 1, capacity, bars);
            }
        }
    }
}
