//! The workloads and panels that the flags ask for. The terminal's tables and the Markdown show the same ones.

use podcalc_core::Analysis;
use podcalc_view::{Explanation, Id, LoadTopic, Offer, Panel, PanelKind, Question, Section, WorkloadId};

use crate::args::Args;

const LOAD_TOPICS: [LoadTopic; 4] = [LoadTopic::Cpu, LoadTopic::Memory, LoadTopic::Autoscalers, LoadTopic::RightSize];

pub struct Selection<'a> {
    analysis: &'a Analysis,
    args: &'a Args,
    /// The workloads whose four answers are shown.
    pub explained: Vec<WorkloadId>,
}

impl<'a> Selection<'a> {
    /// Fails if `--workload` names none of the input's workloads.
    pub fn new(analysis: &'a Analysis, args: &'a Args) -> Result<Self, String> {
        let pods = analysis.facts().listed_pods();
        let mut explained: Vec<WorkloadId> = WorkloadId::all(pods.len()).collect();
        if let Some(name) = &args.workload {
            explained.retain(|it| pods[*it].workload.name() == *name || analysis.facts().qualified_name(*it) == *name);
            if explained.is_empty() {
                return Err(format!("your YAML has no workload named {name:?}. Leave out --workload to list them"));
            }
        } else if pods.len() > 1 && !args.explain {
            explained.clear();
        }
        Ok(Self { analysis, args, explained })
    }

    pub fn explanations(&self) -> impl Iterator<Item = Explanation> {
        self.explained.iter().filter_map(|workload| podcalc_view::explain(self.analysis, *workload, None))
    }

    /// The panels of `--plan`, `--cost`, `--load` and the rollouts.
    pub fn requested_panels(&self) -> Vec<Panel> {
        let mut kinds = Vec::new();
        let facts = self.analysis.facts();
        let asks_to_survive = facts.inventory.cluster.as_ref().is_some_and(|cluster| cluster.survive.is_some());
        let shows_pools =
            self.args.pools || ((facts.pools.is_some() || asks_to_survive) && self.args.workload.is_none());
        if shows_pools || self.args.cost || facts.options.scenario.new_node.is_some() {
            kinds.push(PanelKind::Capacity);
        }
        if self.shows_rollouts() {
            kinds.push(PanelKind::Rollouts);
        }
        if self.args.load {
            kinds.extend(LOAD_TOPICS.map(PanelKind::Load));
        }
        kinds.into_iter().filter_map(|kind| self.panel(kind)).filter_map(with_answers_only).collect()
    }

    /// The steps are drawn for a change to a live object, and for any rollout of a workload that is asked about.
    fn shows_rollouts(&self) -> bool {
        let facts = self.analysis.facts();
        if self.args.workload.is_some() {
            return self.explained.first().is_some_and(|workload| facts.rollout(*workload).is_some());
        }
        facts.updates.values().any(|update| update.rollout.is_some())
    }

    /// The panel for the workload of `--workload`, or else for the whole input.
    pub fn panel(&self, kind: PanelKind) -> Option<Panel> {
        let workload = if self.args.workload.is_some() { self.explained.first().copied() } else { None };
        let question = Question { panel: Some(kind), workload, ..Question::default() };
        podcalc_view::panel(self.analysis, &question, None)
    }
}

/// Drops what is of use only on the page, and the whole panel if nothing else is in it.
fn with_answers_only(panel: Panel) -> Option<Panel> {
    match panel {
        Panel::Load(topic, mut view) => {
            view.sections.retain(has_answer);
            (!view.sections.is_empty()).then_some(Panel::Load(topic, view))
        }
        other => Some(other),
    }
}

/// A section that only asks for more input, or only has sliders, has no answer.
fn has_answer(section: &Section) -> bool {
    let asks_for_input = section.offers.iter().any(|offer| matches!(offer, Offer::Command(_)));
    !section.lead.text.is_empty() && !asks_for_input
}
