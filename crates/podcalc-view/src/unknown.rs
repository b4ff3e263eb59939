//! Why a verdict is unknown, and what to paste or fix to settle it.

use podcalc_core::facts::{BoundState, Facts, FitVerdict, PodFit, Verdict};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::model::{Cause, Gap};
use podcalc_yaml::{Markup, Piece, code, markup, quoted};

use crate::{Context, Fit, Phrase, Section, Tone, volumes};

/// Two sentences: what is missing, and what to do.
pub(crate) fn what_is_missing(facts: &Facts, gap: &Gap) -> Markup {
    let location = facts.location(gap.span);
    let line = match &location.file {
        Some(file) => markup!["line ", location.line, " of ", quoted(file)],
        None => markup!["line ", location.line],
    };
    match &gap.cause {
        Cause::Missing => markup!["Part of your input is missing at ", line, ". Paste the whole output."],
        Cause::Error => markup!["podcalc left out the object that has an error on ", line, ". Fix that error."],
        Cause::CutList => markup!["The List is cut off at ", line, ". Paste all of it."],
        Cause::UnseenContainer { name, controller } => markup![
            "A pod of ",
            quoted(controller),
            " has the container ",
            quoted(name),
            ", which its template lacks. Paste the Namespace that turns on its injection, or describe it in a Cluster \
            document."
        ],
        Cause::UnseenInjection { injector } => markup![
            "The annotation on ",
            line,
            " is for ",
            *injector,
            "'s sidecar, but nothing in your YAML turns on its injection. Paste the Namespace."
        ],
        Cause::LeftToOperator(why) => markup!["See ", line, ". ", *why, " Paste the pods that the operator makes."],
        Cause::StorageNotPasted { what, claim, namespace } => volumes::not_pasted(what, claim, namespace),
        Cause::TiedVolume { claim } => volumes::tied_in_plan(claim),
        Cause::VolumeInAnyZone { claim } => volumes::in_any_zone(claim),
        Cause::Devices(gap) => crate::devices::what_is_unknown(gap, line),
        Cause::IgnoredField(key) => markup!["podcalc ignored ", key, " on ", line, ". Fix that field."],
        Cause::UnseenPods { kind, name } => markup![
            "The ",
            &**kind,
            " ",
            quoted(name),
            " creates pods that podcalc cannot see. Paste those pods and their controllers."
        ],
        Cause::UnsizedPool(name) => markup!["podcalc left out the pool ", quoted(name), ". Fix ", line, "."],
        Cause::UncheckedRequirement(key) => {
            markup!["podcalc cannot check ", quoted(key), " on ", line, ". List the pool's instance types instead."]
        }
        Cause::UnappliedToPools { kind, advice } => {
            markup!["podcalc does not apply the ", *kind, " on ", line, ". ", *advice]
        }
        Cause::AssumedInstance(name) => markup![
            "The ",
            code("instanceSelector"),
            " on ",
            line,
            " may choose other types than ",
            code(*name),
            ". List the pool's types under ",
            code("instanceTypes"),
            " instead."
        ],
        Cause::UnknownDisk(pool) => markup![
            "podcalc does not know how much disk the nodes of the pool ",
            quoted(pool),
            " have. Paste its node class with the size of its volume, and without ",
            code("instanceStorePolicy"),
            "."
        ],
        Cause::ManyVolumes { node, volumes } => markup![
            "The planned node ",
            quoted(node),
            " would have ",
            *volumes,
            " volumes, and podcalc does not know how many its type can attach. ",
            code("kubectl get csinodes -o yaml"),
            " shows the limit of your present nodes."
        ],
        Cause::NodePressure { node, short_of, workload } => markup![
            "The kubelet of ",
            quoted(node),
            " rejects a new pod of ",
            quoted(workload),
            " for as long as that node is short of ",
            *short_of,
            ". Paste the node again when that is over."
        ],
        Cause::ApplyFails { kind } => {
            markup!["The API server would refuse the ", &**kind, " because of ", line, ". Fix that error."]
        }
        Cause::NodesWithoutPods => markup![
            "The pods that run on your nodes are missing, so the nodes count as empty. Paste the output of ",
            code("kubectl get pods -A -o yaml"),
            " too."
        ],
        Cause::PlanCutShort => "podcalc stopped before it had sized the pools. Plan for fewer pods at a time.".into(),
        Cause::UnseenManifests { kind, name } => markup![
            "The ",
            &**kind,
            " ",
            quoted(name),
            " applies manifests that podcalc cannot see. Paste those manifests in its place."
        ],
        Cause::UnmodelledInjector(title) => markup![
            "podcalc does not know the size of the container that ",
            *title,
            " injects because of ",
            line,
            ". Describe it under ",
            code("sidecars"),
            " in a Cluster document."
        ],
        Cause::ChartValues => markup![
            "The figures are an estimate from a chart's values. Paste the output of ",
            code("helm template"),
            " for exact ones."
        ],
        Cause::UnknownOperator(kind) => markup![
            "podcalc does not know what an operator adds for the kind ",
            &**kind,
            ". Paste the pods that it creates, and their controllers."
        ],
        Cause::Unrendered(command) => {
            markup!["The objects that ", line, " stands for are missing. Paste the output of ", code(*command), "."]
        }
        Cause::DaemonSetWithoutNodes => "A DaemonSet has one pod on each node. Paste your nodes to count them.".into(),
    }
}

/// For a place in a view that holds no markup.
pub(crate) fn in_plain_words(markup: &Markup) -> String {
    let mut words = String::new();
    for Piece::Words(text) | Piece::Code(text) in markup.pieces() {
        words += text;
    }
    words
}

/// Makes a workload's Fit unknown, if a gap could change it.
pub(crate) fn qualify_fit(context: Context<'_>, pod: &Pod, fit: &PodFit, view: &mut Fit) {
    let unknowns = &context.unknowns;
    let is_bound = context.is_bound(pod);
    let doubt = if is_bound { unknowns.about_start(pod) } else { unknowns.doubt(Verdict::Fit(pod)) };
    if doubt.is_some() {
        for node in view.nodes.iter_mut().filter(|node| node.tone == Tone::Good) {
            (node.verdict, node.tone) = ("May fit".into(), Tone::Caution);
        }
    }
    if pod.glance.apply_fails
        && !matches!(fit.verdict, FitVerdict::NoNodes | FitVerdict::Refused)
        && let Some(gap) = unknowns.about_start(pod)
    {
        (view.verdict, view.tone) = ("Refused".into(), Tone::Bad);
        view.summary = markup![what_is_missing(&context, gap), " The details below may then change."];
        return;
    }
    let (card, gap) = match fit.verdict {
        FitVerdict::Bound(BoundState::HasRoom) => ("May fit", unknowns.about_start(pod)),
        FitVerdict::NoNodes | FitVerdict::Bound(_) | FitVerdict::Hosted { .. } => return,
        FitVerdict::AllPlaced if fit.replicas.are_bound => ("May fit", unknowns.doubt(Verdict::Placed(pod))),
        FitVerdict::Fits { .. } | FitVerdict::AllPlaced => ("May fit", unknowns.doubt(Verdict::Fit(pod))),
        FitVerdict::Preempts => ("Preempts", unknowns.doubt(Verdict::Fit(pod))),
        _ if fit.replicas.refused == 0 && context.may_fit_after_all(pod) => {
            ("May not fit", unknowns.hope(Verdict::Fit(pod)))
        }
        _ => return,
    };
    let Some(gap) = gap else { return };
    // A card that is red for another reason, such as what the cluster reported, stays red.
    if view.tone == Tone::Good || card == "May not fit" {
        (view.verdict, view.tone) = (card.into(), Tone::Caution);
    }
    let opening =
        if fit.is_in_doubt() || matches!(fit.verdict, FitVerdict::Bound(_)) { "" } else { " That is not certain." };
    view.summary.push(context.about_gap(gap, opening).text);
}

impl Context<'_> {
    /// `opening` says what is unknown. `None` if no gap could change the verdict.
    pub fn doubt(&self, verdict: Verdict<'_>, opening: &str) -> Option<Phrase> {
        self.unknowns.doubt(verdict).map(|gap| self.about_gap(gap, opening))
    }

    pub fn about_gap(&self, gap: &Gap, opening: &str) -> Phrase {
        self.phrase([gap.span], markup![opening, " ", what_is_missing(self, gap)])
    }

    /// Takes the green from a section whose verdict a gap could change.
    pub fn qualify(&self, section: &mut Section, verdict: Verdict<'_>) {
        if section.tone == Tone::Good
            && let Some(doubt) = self.doubt(verdict, " That is not certain.")
        {
            section.tone = Tone::Caution;
            section.lead.text.push(doubt.text);
        }
    }
}
