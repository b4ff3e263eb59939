//! The simulations in words and shapes. All four views are made of the same few parts.

mod cpu;
mod horizontal;
mod knob;
mod memory;
mod right_size;
mod vertical;

use podcalc_yaml::{Markup, code, markup};
use serde::{Deserialize, Serialize};

use crate::Context;

pub use knob::{Knob, Setting};

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
use podcalc_core::stages::model::Side;
use podcalc_core::stages::quantity::{CPU, MEMORY, say};
use podcalc_core::stages::simulate::running;
use podcalc_yaml::{count, listed, quoted};

use super::{FixRequest, Footer, Phrase, Question, Tone};

/// Beyond these, a view says how many are left out.
const MOST_WORKLOADS: usize = 8;
const MOST_ROWS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoadTopic {
    Cpu,
    Memory,
    Autoscalers,
    RightSize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoadView {
    pub sections: Vec<Section>,
    /// The node that is simulated.
    pub node: Option<NodeId>,
    pub footer: Footer,
}

/// Its parts are shown in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: Markup,
    pub lead: Phrase,
    pub tone: Tone,
    pub knobs: Vec<Knob>,
    pub legend: Vec<(Paint, String)>,
    pub bars: Vec<Bar>,
    /// The first row is the heading.
    pub table: Vec<Vec<String>>,
    pub notes: Vec<Phrase>,
    pub offers: Vec<Offer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub label: Phrase,
    pub depth: u8,
    /// Laid end to end, each with its share of the width.
    pub parts: Vec<(Paint, f64)>,
    /// Where to draw a line across it.
    pub marks: Vec<f64>,
    /// The same in words.
    pub caption: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Paint {
    Active,
    Waiting,
    Over,
    Plain,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Offer {
    /// It prints something to paste.
    Command(String),
    /// A button's title, and the document that it adds.
    Append(String, String),
    Fix(String, FixRequest),
    Node,
}

/// What a view is about: the open workload or else all of them, and one node.
#[derive(Clone, Copy)]
struct Focus {
    workload: Option<WorkloadId>,
    node: Option<NodeId>,
}

impl Section {
    fn new(title: impl Into<Markup>, lead: impl Into<Markup>) -> Self {
        Self { title: title.into(), lead: lead.into().into(), ..Self::default() }
    }

    fn needing_node(title: &str, what: &str) -> Self {
        let offers = vec![Offer::Command("kubectl describe nodes".into()), Offer::Node];
        Self { offers, ..Self::new(title, format!("Paste a Node to see {what}.")) }
    }

    fn note(&mut self, text: impl Into<Markup>) {
        self.notes.push(text.into().into());
    }

    fn tabulate(&mut self, heading: &[&str], rows: &mut dyn ExactSizeIterator<Item = Vec<String>>) {
        if rows.len() > MOST_ROWS {
            self.note(format!("{} more are not listed.", rows.len() - MOST_ROWS));
        }
        self.table.push(heading.iter().map(|title| title.to_string()).collect());
        self.table.extend(rows.take(MOST_ROWS));
    }
}

impl LoadView {
    fn assume(&mut self, text: impl Into<Markup>) {
        self.footer.caveats.push(text.into().into());
    }

    fn confirm(&mut self, commands: &[&str]) {
        self.footer.confirm.extend(commands.iter().map(|command| command.to_string()));
    }
}

impl Context<'_> {
    pub(super) fn load_view(&self, topic: LoadTopic, question: &Question) -> LoadView {
        let workload = question
            .workload
            .or((self.pods().len() == 1).then_some(WorkloadId::default()))
            .filter(|at| at.index() < self.pods().len());
        let hosts = |wanted: Option<WorkloadId>| {
            let is_wanted = |pod| wanted.is_none_or(|wanted| self.root(pod) == self.root(wanted));
            self.placement
                .after
                .iter()
                .position(|info| info.holdings.iter().any(|holding| is_wanted(holding.pod)))
                .map(NodeId::from_index)
        };
        let chosen = question.node.as_deref().and_then(|name| self.inventory.node_named(name));
        let node = chosen.or_else(|| hosts(workload)).or((!self.nodes.is_empty()).then_some(NodeId::default()));
        let (focus, mut view) = (Focus { workload, node }, LoadView::default());
        match topic {
            LoadTopic::Cpu => self.cpu_view(focus, &mut view),
            LoadTopic::Memory => self.memory_view(focus, &mut view),
            LoadTopic::Autoscalers => self.autoscalers_view(focus, &mut view),
            LoadTopic::RightSize => self.right_size_view(focus, &mut view),
        }
        if let Some((_, span)) = self.usage.unmatched.first() {
            let names = listed(self.usage.unmatched.iter().map(|(name, _)| quoted(name)));
            view.footer
                .caveats
                .push(self.phrase([*span], markup!["No workload accounts for the usage of ", names, "."]));
        }
        view
    }

    /// The open workload, or else the first few that someone wrote and that are `relevant`.
    fn subjects(
        &self,
        focus: Focus,
        view: &mut LoadView,
        relevant: &dyn Fn(WorkloadId, &Pod) -> bool,
    ) -> Vec<WorkloadId> {
        let is_shown = |index: &WorkloadId| {
            let pod = &self.pods()[*index];
            let is_open = focus.workload.map_or(pod.count.controller.is_none(), |open| open == *index);
            is_open && relevant(*index, pod)
        };
        let mut subjects: Vec<WorkloadId> = WorkloadId::all(self.pods().len()).filter(is_shown).collect();
        if subjects.len() > MOST_WORKLOADS {
            let rest = count(subjects.len() - MOST_WORKLOADS, "more workload");
            view.assume(format!("Not shown: {rest}. Open one from the table to see its own."));
            subjects.truncate(MOST_WORKLOADS);
        }
        subjects
    }

    /// `workload/container`, or as little of that as tells it from the others.
    fn called(&self, workload: WorkloadId, container: usize) -> String {
        let pod = &self.pods()[workload];
        match (self.pods().len(), running(pod).count()) {
            (1, _) => self.container_name(workload, container),
            (_, 1) => pod.workload.name(),
            _ => format!("{}/{}", pod.workload.name(), self.container_name(workload, container)),
        }
    }

    /// One for each running container, set to the most that any replica uses.
    fn usage_knobs(&self, workload: WorkloadId, resource: &str) -> Vec<Knob> {
        let simulation = self.simulation();
        let samples = simulation.samples(workload);
        let knob = |(index, container): (usize, &podcalc_core::stages::model::Container)| {
            let of_sample = samples.iter().filter_map(|(holder, sample)| {
                let pod = simulation.pod(*holder);
                let (at, _) = running(pod).find(|(_, other)| other.name == container.name)?;
                Some(sample.or_request(pod, at, resource))
            });
            let usage = of_sample.max().unwrap_or(container.resources.quantity(Side::Requests, resource));
            Knob::of_usage(&self.called(workload, index), simulation.usage_key(workload, index), resource, usage)
        };
        running(&self.pods()[workload]).map(knob).take(MOST_ROWS).collect()
    }

    /// What would become of a pod with other amounts.
    fn verdict_on(&self, workload: WorkloadId, after: &Pod) -> (Markup, Tone) {
        if let Some(cause) = after.errors.iter().find(|cause| cause.missing_class.is_none()) {
            return (markup!["The API server would refuse it: ", code(cause.message.replace('`', "'"))], Tone::Bad);
        }
        let class = match self.pods()[workload].qos {
            before if before == after.qos => format!("It stays {before}"),
            before => format!("It goes from {before} to {}", after.qos),
        };
        match self.simulation().feasible_as(workload, after).map(|nodes| nodes.len()) {
            None => (markup![class, "."], Tone::Plain),
            Some(0) => (markup![class, ", and fits no node."], Tone::Bad),
            Some(fits) => {
                (markup![class, ", and fits ", fits, " of ", count(self.nodes.len(), "node"), "."], Tone::Plain)
            }
        }
    }
}

fn cpu_and_memory([cpu, memory]: [podcalc_core::stages::quantity::Quantity; 2]) -> String {
    format!("{} and {}", amount_of(CPU, cpu), amount_of(MEMORY, memory))
}

/// `2 CPUs`, `500m of CPU` or `1 GiB of memory`.
fn amount_of(resource: &str, amount: podcalc_core::stages::quantity::Quantity) -> String {
    match resource {
        CPU if amount.is_whole() => podcalc_core::stages::quantity::exact(CPU, amount),
        _ => format!("{} of {}", say(resource, amount), podcalc_core::stages::quantity::noun(resource)),
    }
}

/// `before → after`, or the one value if it stays.
fn change(resource: &str, [before, after]: [Option<podcalc_core::stages::quantity::Quantity>; 2]) -> String {
    let said = |amount: Option<_>| amount.map_or("none".into(), |amount| say(resource, amount));
    if before == after { said(after) } else { format!("{} → {}", said(before), said(after)) }
}
