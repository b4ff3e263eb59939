//! A complaint in plain words, which its finding and its view share.

use podcalc_yaml::{Markup, Span, count, markup, quoted};

use super::{Complaint, counters, eviction, kills, refusal, scheduling};
use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Amount, Container, Side, Symptom, Trouble};
use crate::quantity::Quantity;
use crate::working::Step;

#[derive(Default)]
pub struct Account {
    /// What happened, and what to do.
    pub message: Markup,
    pub hint: Markup,
    pub measures: Vec<Measure>,
    /// The reasoning, with the lines that each sentence is about.
    pub steps: Vec<Step>,
    /// What to run next.
    pub commands: Vec<String>,
}

/// An amount against the bound that it is held to.
pub struct Measure {
    pub label: Markup,
    pub span: Option<Span>,
    pub amount: Quantity,
    pub bound: Quantity,
    pub caption: String,
}

impl Account {
    pub fn of(facts: &Facts, complaint: &Complaint) -> Self {
        let case =
            Case { facts, complaint, symptom: &complaint.symptom, pod: complaint.workload.map(|id| &facts.pods()[id]) };
        let mut account = match &case.symptom.cause {
            Trouble::OomKilled(ended) => kills::oom_killed(case, ended),
            Trouble::Killed(ended) => kills::killed(case, ended),
            Trouble::KernelKill(kill) => kills::kernel_kill(kill),
            Trouble::Unhealthy(state) => kills::unhealthy(case, state),
            Trouble::Evicted(evicted) => eviction::account(case, evicted),
            Trouble::Unschedulable(message) => scheduling::account(case, message),
            Trouble::Refused(refused) => refusal::account(case, refused),
            Trouble::Throttling(throttling) => counters::throttling(case, throttling),
            Trouble::MemoryEvents(events) => counters::memory_events(events),
            Trouble::Unexplained(_) | Trouble::Scheduled | Trouble::Created | Trouble::Healthy => Self::default(),
        };
        if complaint.other_pods > 0 {
            account.message.push(markup![" The same happened to ", count(complaint.other_pods, "more pod"), "."]);
        }
        if complaint.is_history {
            account.hint = "That is over. The rest of what you pasted shows that it has recovered.".into();
        }
        account
    }

    pub(super) fn new(message: Markup, hint: impl Into<Markup>) -> Self {
        Self { message, hint: hint.into(), ..Self::default() }
    }

    pub(super) fn explain(&mut self, span: Option<Span>, text: impl Into<Markup>) {
        self.steps.push(Step { text: text.into(), spans: span.into_iter().collect() });
    }

    pub(super) fn run(&mut self, command: String) {
        if !self.commands.contains(&command) {
            self.commands.push(command);
        }
    }
}

/// A complaint, with all that its words can draw on.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub facts: &'a Facts,
    pub complaint: &'a Complaint,
    pub symptom: &'a Symptom,
    pub pod: Option<&'a Pod>,
}

impl<'a> Case<'a> {
    /// The subject's name, for the middle of a sentence.
    pub fn name(self) -> Markup {
        if self.symptom.subject.name.is_empty() {
            "the pod".into()
        } else {
            quoted(&self.complaint.subject_name(self.facts))
        }
    }

    /// The container of this name, or without a name the only one.
    pub fn container(self, name: Option<&str>) -> Option<&'a Container> {
        let pod = self.pod.filter(|pod| crate::simulate::right_size::has_known_containers(pod))?;
        match (name, &pod.spec.containers[..]) {
            (Some(name), containers) => containers.iter().find(|container| &*container.name == name),
            (None, [only]) => Some(only),
            _ => None,
        }
    }

    pub fn amount(self, container: Option<&str>, side: Side, resource: &str) -> Option<&'a Amount> {
        self.container(container)?.resources.positive(side, resource)
    }

    pub fn is_starved(self) -> bool {
        self.pod.is_some_and(|pod| self.facts.complaints.is_starved(pod, None))
    }

    /// Fills in `POD`, `NODE` and the namespace after `-n`, unless a name is unknown or a shell might act on it.
    pub fn command(self, template: &str) -> String {
        let subject = &self.symptom.subject;
        let node = self.pod.and_then(|pod| pod.spec.node_name.as_ref()).map(|node| &*node.value);
        let namespace =
            subject.namespace.as_deref().or(self.pod.and_then(|pod| pod.workload.meta.namespace.as_deref()));
        let mut words = Vec::new();
        for word in template.split(' ') {
            match word {
                "POD" if subject.kind.eq_ignore_ascii_case("Pod") && is_plain(&subject.name) => {
                    words.push(&*subject.name)
                }
                "NODE" => words.push(node.filter(|node| is_plain(node)).unwrap_or(word)),
                "-n" => words.extend(namespace.filter(|it| is_plain(it)).into_iter().flat_map(|it| ["-n", it])),
                _ => words.push(word),
            }
        }
        words.join(" ")
    }
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}
