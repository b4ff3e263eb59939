//! What the page asks of an analysis, and what it gets.

use std::borrow::Cow;

use podcalc_core::facts::{Advice, InputTotals, WayToGuaranteed, corrections};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::{Analysis, Options, Release};
use serde::{Deserialize, Serialize};

use crate::capacity::{CapacityView, capacity};
use crate::cluster::{Cluster, cluster};
use crate::compare::{Comparison, Earlier};
use crate::load::{self, LoadTopic, LoadView};
use crate::open_workload::{OpenWorkload, Wanted, asked_about};
use crate::overview::overview_with;
use crate::quota::{Quotas, quotas};
use crate::rollouts::rollouts;
use crate::summary::{Summary, summary};
use crate::table::{Table, TableSettings, table};
use crate::what_if::{WhatIf, what_ifs};
use crate::{Context, Explanation, Overview, Starter, TextEdit, Tone, explain};

/// Which detail the page is showing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    /// A lone workload is explained without being asked for.
    pub workload: Option<WorkloadId>,
    /// The open workload as `kind/namespace/name`. It outranks `workload`, which an edit above it makes wrong.
    pub workload_name: Option<String>,
    /// How many workloads there were. If there still are, and none has that name, the open one is being renamed.
    pub workload_count: usize,
    /// What a link or an element opens with. It outranks `workload_name`.
    pub wanted: Option<Wanted>,
    pub node: Option<String>,
    pub panel: Option<PanelKind>,
    pub baseline: Option<Baseline>,
    /// The name of the open tab, such as `qos`. Only an export reads it.
    pub view: Option<String>,
    pub table: TableSettings,
    /// How many more of the table's groups the reader has asked for, beyond the first.
    pub more_groups: usize,
    /// The reader has asked for more suggestions than the first.
    pub wants_more_suggestions: bool,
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
    Rollouts,
    Capacity,
    Compare,
    Load(LoadTopic),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Panel {
    Quota(Quotas),
    Cluster(Cluster),
    Rollouts(LoadView),
    Capacity(Box<CapacityView>),
    Compare(Comparison),
    Load(LoadTopic, LoadView),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub overview: Overview,
    pub open_workload: Option<OpenWorkload>,
    /// Says that the question's `wanted` names no workload.
    pub opening_error: Option<String>,
    pub explanation: Option<Explanation>,
    pub panel: Option<Panel>,
    pub reported: Vec<crate::Reported>,
    /// These two come only while no workload is open.
    pub summary: Option<Summary>,
    pub table: Option<Table>,
    pub what_ifs: Vec<WhatIf>,
}

/// A change that the page wants made to the text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FixRequest {
    /// By the number in its notice.
    Finding(usize),
    /// Of this workload.
    Guarantee(WorkloadId),
    RightSize(WorkloadId),
    /// The smallest change that gives its Pending pods a node.
    Fit(WorkloadId),
    /// This many of the scenario's new node.
    AddNodes(usize),
    /// The diagnostic's number, and which of its fixes.
    Diagnostic(usize, usize),
    /// A first manifest, for an empty page.
    Start(Starter),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Edits(Vec<TextEdit>),
    Append(String),
    /// A document for the cluster's tab.
    AppendToCluster(String),
    /// Why the text stays as it is.
    Refused(String),
}

/// `baseline` is the analysis of the question's baseline.
pub fn answer(analysis: &Analysis, question: &Question, baseline: Option<&Earlier>) -> Answer {
    let asked_about = asked_about(analysis.facts(), question);
    let question = &Question { workload: asked_about.clone().unwrap_or(None), ..question.clone() };
    let is_lone = analysis.facts().listed_pods().len() == 1;
    let workload = if is_lone { Some(WorkloadId::from_index(0)) } else { question.workload };
    let explanation = workload.and_then(|workload| explain(analysis, workload, question.node.as_deref()));
    let context = Context::new(analysis);
    let totals = InputTotals::of(&context);
    let mut overview = overview_with(analysis, &totals, question.wants_more_suggestions);
    let panel = panel(analysis, question, baseline);
    // A text that is sound by itself can still fail as a change to the baseline.
    if matches!(&panel, Some(Panel::Compare(comparison)) if comparison.verdict.tone >= Tone::Caution) {
        overview.all_clear.take_if(|(_, tone)| *tone != Tone::Bad);
    }
    Answer {
        overview,
        summary: if explanation.is_none() { summary(context, &totals) } else { None },
        table: explanation.is_none().then(|| table(analysis, &question.table, question.more_groups)),
        open_workload: explanation.as_ref().map(|it| OpenWorkload::new(analysis.facts(), it.index)),
        opening_error: asked_about.err(),
        reported: crate::reported(analysis, workload.as_slice()),
        explanation,
        panel,
        what_ifs: what_ifs(context),
    }
}

pub fn panel(analysis: &Analysis, question: &Question, baseline: Option<&Earlier>) -> Option<Panel> {
    let context = Context::new(analysis);
    Some(match question.panel? {
        PanelKind::Load(topic) => Panel::Load(topic, load::load_view(context, topic, question)),
        PanelKind::Quota => Panel::Quota(quotas(context)),
        PanelKind::Rollouts => Panel::Rollouts(rollouts(context, question.workload)),
        PanelKind::Cluster => Panel::Cluster(cluster(context)),
        PanelKind::Capacity => Panel::Capacity(Box::new(capacity(context))),
        PanelKind::Compare => Panel::Compare(Comparison::new(&baseline?.sides(analysis))),
    })
}

/// `None` if the text no longer has what the request is for.
pub fn fix(analysis: &Analysis, request: FixRequest) -> Option<Change> {
    let context = Context::new(analysis);
    let fix = match request {
        FixRequest::Finding(number) => analysis.findings().get(number)?.usable_fix(&context.map).map(Cow::into_owned),
        FixRequest::Diagnostic(number, choice) => corrections(&context, number).get(choice).cloned(),
        FixRequest::Guarantee(workload) => WayToGuaranteed::of(&context, context.pods().get(workload.index())?).fix,
        FixRequest::RightSize(workload) => load::right_size_fix(context, workload),
        FixRequest::Fit(workload) => {
            context.pods().get(workload.index())?;
            Advice::of(&context, workload).smallest_change?.fix
        }
        FixRequest::Start(starter) => return Some(Change::Append(starter.yaml())),
        FixRequest::AddNodes(count) => return new_nodes(context, count).map(Change::Append),
    };
    fix?.edits(&context.map).map(Change::Edits)
}

fn new_nodes(context: Context<'_>, count: usize) -> Option<String> {
    let inventory = &context.inventory;
    let template = context.node_template.as_ref()?;
    Some(template.yaml(count, |name| inventory.node_named(name).is_some() || inventory.is_lost(name)))
}
