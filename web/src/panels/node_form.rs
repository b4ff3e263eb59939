//! Chooses a kind of node: an instance type, or a provider and a size.

use podcalc_core::NewNode;
use podcalc_view::Choices;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::widgets::{picker, sometimes};

type Edit<T> = Box<dyn Fn(&mut NewNode, T)>;

pub fn choose(page: &Page) -> Callback<NewNode> {
    page.setting(|options, node| options.scenario.new_node = Some(node))
}

pub fn view(page: &Page, choices: &Choices) -> Html {
    let node =
        choices.resolved.clone().map(|spec| spec.0).or(page.options.scenario.new_node.clone()).unwrap_or_default();
    // A change of size or provider leaves the instance type behind, and with it that type's pod slots.
    let mut own = node.clone();
    (own.instance, own.cpus, own.memory_gib) = (None, own.cpus.or(Some(4)), own.memory_gib.or(Some(16)));
    own.max_pods = page.options.scenario.new_node.as_ref().and_then(|chosen| chosen.max_pods);
    let editing = |from: &NewNode, change: Edit<usize>| {
        let from = from.clone();
        choose(page).reform(move |value: usize| {
            let mut node = from.clone();
            change(&mut node, value);
            node
        })
    };
    let number = |label: &'static str, value: Option<u32>, least: u32, field: fn(&mut NewNode) -> &mut Option<u32>| {
        let set = editing(&own, Box::new(move |node, value| *field(node) = u32::try_from(value).ok()));
        let onchange =
            sometimes(&set, |event: Event| event.target_unchecked_into::<HtmlInputElement>().value().parse().ok());
        html! { <label>{ label }<input type="number" min={least.to_string()} value={value.map(|value| value.to_string()).unwrap_or_default()} {onchange} /></label> }
    };

    let names: Vec<String> = choices.instances.iter().map(|instance| instance.name.clone()).collect();
    let options = page.options.clone();
    let pick_instance = sometimes(&page.act, move |event: InputEvent| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value();
        let (mut options, mut node) = (options.clone(), NewNode::default());
        node.instance = Some(names.iter().find(|name| name.eq_ignore_ascii_case(typed.trim()))?.clone());
        options.scenario.new_node = Some(node);
        Some(Action::SetOptions(options.into()))
    });
    let (providers, titles): (Vec<_>, Vec<_>) = choices.providers.iter().cloned().unzip();
    let provider = providers.iter().position(|provider| *provider == node.provider.unwrap_or_default());
    html! {
        <div class="form">
            <label class="wide">
                { "Instance type" }
                <input type="search" list="instances" placeholder="m5.large, n2-…, Standard_…" value={node.instance.clone().unwrap_or_default()} oninput={pick_instance} />
            </label>
            <datalist id="instances">
                for instance in &choices.instances {
                    <option value={instance.name.clone()}>{ &instance.about }</option>
                }
            </datalist>
            <label>{ "Provider" }{ picker("Provider", titles, provider, editing(&own, Box::new(move |node, index| node.provider = providers.get(index).copied()))) }</label>
            { number("CPUs", node.cpus, 1, |node| &mut node.cpus) }
            { number("GiB", node.memory_gib, 1, |node| &mut node.memory_gib) }
            { number("Pods", node.max_pods, 1, |node| &mut node.max_pods) }
            { number("GPUs", node.gpus, 0, |node| &mut node.gpus) }
            if node.gpus.is_some_and(|gpus| gpus > 0) {
                { gpus(&node, choices, &|change| editing(&node, change)) }
            }
        </div>
    }
}

type Change = Box<dyn Fn(&mut NewNode, usize)>;

fn gpus(node: &NewNode, choices: &Choices, editing: &dyn Fn(Change) -> Callback<usize>) -> Html {
    let (models, layouts) = (choices.gpu_models.clone(), choices.mig_layouts.clone());
    let with_first = |first: &str, rest: Vec<String>| [first.to_string()].into_iter().chain(rest).collect::<Vec<_>>();
    let model = models.iter().position(|model| Some(model) == node.gpu_model.as_ref()).map_or(0, |index| index + 1);
    let layout = layouts.iter().position(|layout| *layout == node.mig_layout).map_or(0, |index| index + 1);
    let (model_titles, layout_titles) = (
        with_first("Without MIG", models.clone()),
        with_first("Whole GPUs", layouts.iter().map(|layout| layout.join(" + ")).collect()),
    );
    let set_model = editing(Box::new(move |node, index| {
        // An empty name, because none would bring back the instance type's own.
        (node.gpu_model, node.mig_layout) =
            (Some(index.checked_sub(1).map(|index| models[index].clone()).unwrap_or_default()), Vec::new());
    }));
    let set_layout = editing(Box::new(move |node, index| {
        (node.mig_layout, node.mig_single) =
            (index.checked_sub(1).map(|index| layouts[index].clone()).unwrap_or_default(), false)
    }));
    let is_uniform = !node.mig_layout.is_empty() && node.mig_layout.first() == node.mig_layout.last();
    html! {
        <>
            <label>{ "GPU" }{ picker("GPU", model_titles, Some(model), set_model) }</label>
            if model > 0 {
                <label class="wide">{ "MIG layout" }{ picker("MIG layout", layout_titles, Some(layout), set_layout) }</label>
            }
            if is_uniform {
                <label>
                    { "Strategy" }
                    { picker("Strategy", vec!["mixed".into(), "single".into()], Some(node.mig_single.into()), editing(Box::new(|node, index| node.mig_single = index == 1))) }
                </label>
            }
        </>
    }
}
