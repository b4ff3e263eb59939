//! The cheapest instance types for the input or for one pool, against today's type.

use podcalc_core::facts::Verdict;
use podcalc_core::facts::cost::{BestTypes, Cents, TypePlan};
use podcalc_core::stages::node::instances::price_list;
use podcalc_core::stages::node::provider_title;
use podcalc_core::stages::quantity;
use podcalc_yaml::{Markup, code, count, markup, quoted};

use super::BestTypesView;
use super::chart::cost_against_waste;
use super::words::{about_usd, usd};
use crate::{Context, NodeSpec, Paint, Phrase, Picture, Section, Tone};

const MOST_LISTED_MISFITS: usize = 3;

pub(super) fn view(context: Context<'_>, best: &BestTypes) -> BestTypesView {
    let has_prices = price_list(best.provider).is_some();
    let mut title: Markup =
        if has_prices { "The cheapest instance types" } else { "The sizes that waste least" }.into();
    if let Some(pool) = &best.pool {
        title.push(markup![" for the pool ", quoted(pool)]);
    }
    let mut section = Section::new(title, lead(best));
    if !best.left_out.is_empty() || best.plans.is_empty() {
        section.tone = Tone::Caution;
    }
    note_left_out(context, best, &mut section);
    if best.plans.is_empty() {
        return BestTypesView { section, choices: Vec::new() };
    }
    if let Some(doubt) = context.doubt(Verdict::Capacity, " That is not certain.") {
        section.lead.text.push(doubt.text);
        section.tone = Tone::Caution;
    }

    let mut plans: Vec<&TypePlan> = best.plans.iter().collect();
    plans.extend(best.current.as_ref().filter(|_| !best.plans.iter().any(|plan| is_current(best, plan))));
    let mut heading = vec!["Instance type", "Size", "Nodes", "Runs out first", "Waste"];
    heading.extend(has_prices.then_some("A month"));
    let mut rows = plans.iter().enumerate().map(|(index, plan)| row(best, index, plan, has_prices));
    section.tabulate(&heading, &mut rows);
    draw(best, &plans, &mut section);
    note_scope(best, &mut section);

    plans.retain(|_| best.is_for_new_nodes);
    BestTypesView { section, choices: plans.iter().map(|plan| NodeSpec(plan.template.spec.clone())).collect() }
}

fn is_current(best: &BestTypes, plan: &TypePlan) -> bool {
    best.current.as_ref().is_some_and(|current| current.template.name() == plan.template.name())
}

fn lead(best: &BestTypes) -> Markup {
    let Some(plan) = best.best_alike().or(best.plans.first()) else {
        if best.types == 0 {
            return "podcalc could not download its list of instance types, so it cannot compare them.".into();
        }
        if best.pods == 0 {
            return "No type runs any of these pods.".into();
        }
        return "No single type runs all these pods. They may select different architectures or GPUs, or need more \
            than 5,000 nodes. Give them separate node pools."
            .into();
    };
    let mut lead = markup![nodes_of(plan), " would run ", count(best.pods, "pod")].capitalized();
    if !plan.is_tried {
        lead = markup!["By their requests alone, ", count(best.pods, "pod"), " need ", nodes_of(plan)];
    }
    let Some(cost) = plan.cost else { return markup![lead, ", with the least CPU and memory in all."] };
    lead.push(format!(" for {} a month.", about_usd(cost)));
    match best.current.as_ref().and_then(|current| Some((current, current.cost?))) {
        Some(_) if is_current(best, plan) => lead.push(" That is the type that you have now."),
        Some((current, today)) if today > cost && current.is_tried == plan.is_tried => {
            lead.push(markup![" That is ", about_usd(Cents(today.0 - cost.0)), " less than ", nodes_of(current), "."]);
        }
        Some((current, today)) => {
            lead.push(markup![" Your type costs ", about_usd(today), ", for ", nodes_of(current), "."])
        }
        None => {}
    }
    if !best.left_out.is_empty() {
        lead.push(format!(" It leaves out {} that no type runs.", count(best.left_out.len(), "workload")));
    }
    lead
}

fn nodes_of(plan: &TypePlan) -> Markup {
    let bound = if plan.is_tried { "" } else { "at least " };
    markup![bound, plan.nodes, " × ", code(plan.template.name())]
}

fn row(best: &BestTypes, index: usize, plan: &TypePlan, has_prices: bool) -> Vec<String> {
    let instance = plan.template.instance;
    let marks = [
        (is_current(best, plan), "now"),
        (plan.template.arch() == "arm64", "arm64"),
        (plan.template.arch() == "amd64" && best.arch != "amd64", "amd64"),
        (instance.is_some_and(|it| it.is_burstable()), "burstable"),
        (instance.is_some_and(|it| it.is_shared_core()), "shared core"),
        (instance.is_some_and(|it| it.is_xen()), "old generation"),
        (instance.is_some_and(|it| it.has_part_of_gpu()), "part of a GPU"),
        (plan.price.is_some_and(|price| price.is_own), "your price"),
    ];
    let marks: Vec<&str> = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect();
    let mut name = format!("{}. {}", index + 1, plan.template.name());
    if !marks.is_empty() {
        name += &format!(" ({})", marks.join(", "));
    }
    let nodes = format!("{}{}", plan.nodes, if plan.is_tried { "" } else { " or more" });
    let limited_by = if plan.is_held_by_rules { "Placement rules" } else { quantity::title(&plan.limited_by) };
    let mut row = vec![name, plan.template.size(), nodes, limited_by.into(), format!("{}%", plan.waste_percent())];
    row.extend(has_prices.then(|| plan.cost.map_or("no price".into(), usd)));
    row
}

fn draw(best: &BestTypes, plans: &[&TypePlan], section: &mut Section) {
    let other_arch = if best.arch == "amd64" { "arm64" } else { "amd64" };
    let kinds = [(Paint::Active, best.arch), (Paint::Waiting, other_arch), (Paint::Plain, "burstable or shared core")];
    let kind_of =
        |plan: &TypePlan| kinds[if plan.bursts() { 2 } else { usize::from(plan.template.arch() != best.arch) }];
    let Some(chart) = cost_against_waste(plans, &|plan| kind_of(plan).0) else { return };
    section.picture = Some(Picture::Chart(chart));
    for kind in kinds.into_iter().filter(|kind| plans.iter().any(|plan| kind_of(plan) == *kind)) {
        section.legend.push((kind.0, kind.1.into()));
    }
}

fn note_left_out(context: Context<'_>, best: &BestTypes, section: &mut Section) {
    for (workload, reason) in best.left_out.iter().take(MOST_LISTED_MISFITS) {
        let workload = &context.pods()[*workload].workload;
        let text = markup![
            "No type runs ",
            quoted(&context.inventory.unambiguous_name(workload)),
            ", so it is not counted: ",
            quoted(reason),
            "."
        ];
        section.notes.push(context.phrase([workload.meta.span], text));
    }
}

fn note_scope(best: &BestTypes, section: &mut Section) {
    if best.untried > 0 {
        let types = count(best.untried, "type");
        section
            .note(format!("There are too many pods to place on every type. {types} that may cost less went untried."));
    }
    let scope = match price_list(best.provider) {
        Some(list) => format!("{} types for {}, at list prices ({list})", best.types, provider_title(best.provider)),
        None => format!("{} common sizes", best.types),
    };
    let pool = if best.is_for_new_nodes {
        ""
    } else {
        " The nodes keep this pool's labels and taints, and each zone keeps a node."
    };
    section.note(format!("podcalc compared {scope}.{pool}"));
}

/// What to know before choosing any of these types. It is said once, however many pools there are.
pub(super) fn conditions(searches: &[BestTypes]) -> Vec<Phrase> {
    let mut notes = Vec::new();
    let any = |applies: &dyn Fn(&BestTypes, &TypePlan) -> bool| {
        searches.iter().any(|best| best.plans.iter().any(|plan| applies(best, plan)))
    };
    for arch in ["arm64", "amd64"] {
        if any(&|best, plan| plan.template.arch() == arch && best.arch != arch) {
            let text = format!(
                "An {arch} node runs only images that are built for {arch}, and podcalc cannot see whether yours are. \
                Check every image, also those of sidecars and DaemonSets."
            );
            notes.push(text.into());
        }
    }
    if any(&|_, plan| plan.bursts()) {
        let text = "Burstable and shared-core types cannot use all their CPUs all the time. Under steady load they slow \
            down or cost extra.";
        notes.push(text.into());
    }
    if any(&|_, _| true) {
        let text = "Each count is the fewest nodes on which the scheduler places today's pods, with no spare node. \
            Waste is the CPU and memory that your workloads do not request.";
        notes.push(text.into());
    }
    if any(&|_, plan| plan.cost.is_some()) {
        notes.push(
            "Check that your region offers a type before you choose it. The CPUs of older types are slower.".into(),
        );
    }
    notes
}
