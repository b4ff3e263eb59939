//! What the page asks of an analysis, and what it gets.

use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::{Analysis, Options, Release};
use serde::{Deserialize, Serialize};

use super::{CapacityView, Cluster, Explanation, LoadTopic, LoadView, Overview, Quotas, TextEdit};
use crate::Context;
use crate::compare::Comparison;

/// Which detail the page is showing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    /// A lone workload is explained without being asked for.
    pub workload: Option<WorkloadId>,
    pub node: Option<String>,
    pub panel: Option<PanelKind>,
    pub baseline: Option<Baseline>,
    /// The name of the open tab, such as `qos`. Only an export reads it.
    pub view: Option<String>,
    /// What is typed in the table's filter. See [`Row::matches`](super::Row::matches).
    pub filter: String,
}

/// What the input is compared with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Baseline {
    Pinned {
        text: String,
        options: Box<Options>,
    },
    /// The same text on another release.
    Release(Release),
}

/// A view of the whole input. Each is worked out only while it is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PanelKind {
    Quota,
    Cluster,
    Capacity,
    Compare,
    Load(LoadTopic),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Panel {
    Quota(Quotas),
    Cluster(Cluster),
    Capacity(Box<CapacityView>),
    Compare(Comparison),
    Load(LoadTopic, LoadView),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub overview: Overview,
    pub explanation: Option<Explanation>,
    pub panel: Option<Panel>,
}

/// A change that the page wants made to the text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FixRequest {
    /// By the number in its notice.
    Finding(usize),
    /// Of this workload.
    Guarantee(WorkloadId),
    RightSize(WorkloadId),
    /// This many of the scenario's new node.
    AddNodes(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Edits(Vec<TextEdit>),
    Append(String),
}

impl Context<'_> {
    /// `baseline` is the analysis of the question's baseline.
    pub fn answer(&self, question: &Question, baseline: Option<&Analysis>) -> Answer {
        let workload = if self.pods().len() == 1 { Some(WorkloadId::default()) } else { question.workload };
        Answer {
            overview: self.overview(),
            explanation: workload.and_then(|index| self.explain(index, question.node.as_deref())),
            panel: self.panel(question, baseline),
        }
    }

    pub fn panel(&self, question: &Question, baseline: Option<&Analysis>) -> Option<Panel> {
        Some(match question.panel? {
            PanelKind::Load(topic) => Panel::Load(topic, self.load_view(topic, question)),
            PanelKind::Quota => Panel::Quota(self.quotas()),
            PanelKind::Cluster => Panel::Cluster(self.cluster()),
            PanelKind::Capacity => Panel::Capacity(Box::new(self.capacity())),
            PanelKind::Compare => Panel::Compare(Comparison::between(&baseline?.report(), &self.analysis.report())),
        })
    }

    pub fn fix(&self, request: FixRequest) -> Option<Change> {
        let fix = match request {
            FixRequest::Finding(number) => self.analysis.findings().get(number)?.fix.clone(),
            FixRequest::Guarantee(workload) => self.guarantee_fix(self.pods().get(workload.index())?),
            FixRequest::RightSize(workload) => self.right_size_fix(workload),
            FixRequest::AddNodes(count) => {
                let is_taken = |name: &str| self.inventory.node_named(name).is_some() || self.inventory.is_lost(name);
                return Some(Change::Append(self.node_template.as_ref()?.yaml(count, is_taken)));
            }
        };
        fix?.edits(&self.map).map(Change::Edits)
    }
}
