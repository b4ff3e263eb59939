//! The simulations: sliders, bars and tables.

use podcalc_view::{Bar, Id, Knob, LoadView, Offer, Overview, Paint, Section};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::node_offers;
use crate::app::{Action, Page};
use crate::bars::{bound, span_of_bar};
use crate::widgets::{append_button, command, fix_button, footer, lines, picker, prose, sentence, sentences, tone};

pub fn view(page: &Page, view: &LoadView, overview: &Overview) -> Html {
    let names = overview.node_names.clone();
    let choose = page.act.reform(move |index: usize| Action::ShowNode(names[index].clone()));
    let is_tuned = page.options.scenario.load.as_ref().is_some_and(|load| *load != Default::default());
    html! {
        <>
            if view.node.is_some() && overview.node_names.len() > 1 {
                <div class="offers">{ "On the node" }{ picker("Node", overview.node_names.clone(), view.node.map(Id::index), choose) }</div>
            }
            { for view.sections.iter().map(|each| section(page, each)) }
            <p class="offers">
                if is_tuned {
                    <button type="button" class="small" onclick={page.setting(|options, _| options.scenario.load = None)}>{ "Reset the sliders" }</button>
                }
            </p>
            if !view.footer.confirm.is_empty() {
                { footer(page, &view.footer) }
            }
        </>
    }
}

fn section(page: &Page, section: &Section) -> Html {
    let offer = |offer: &Offer| match offer {
        Offer::Command(text) => command(page, text),
        Offer::Append(title, text) => html! { <p class="offers">{ append_button(page, text.clone(), title) }</p> },
        Offer::Fix(title, request) => html! { <p class="offers">{ fix_button(page, *request, title) }</p> },
        Offer::Node => node_offers(page),
    };
    html! {
        <section class="simulation">
            if !section.title.is_empty() {
                <h3>{ prose(&section.title) }</h3>
            }
            // Above the lead, whose length changes as they move.
            <div class="knobs">{ for section.knobs.iter().map(|each| knob(page, each)) }</div>
            <p class={classes!("outcome", format!("is-{}", tone(section.tone)))}>{ sentence(&section.lead) }</p>
            if !section.legend.is_empty() {
                <ul class="legend">{ for section.legend.iter().map(|(fill, name)| html! { <li><span class={classes!("swatch", paint(*fill))} />{ name }</li> }) }</ul>
            }
            { for section.bars.iter().map(bar) }
            { table(&section.title.to_string(), &section.table) }
            { sentences("remarks", &section.notes) }
            { for section.offers.iter().map(offer) }
        </section>
    }
}

fn knob(page: &Page, knob: &Knob) -> Html {
    let (stops, unit) = knob.setting.stops();
    // The answer lags behind a drag, and the options do not.
    let value = page.options.scenario.load.as_ref().and_then(|load| knob.setting.get(load)).unwrap_or(knob.value);
    let position = stops.partition_point(|stop| *stop < value);
    let setting = knob.setting.clone();
    let oninput = page.setting(move |options, event: InputEvent| {
        let position = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        setting.set(options.scenario.load.get_or_insert_default(), stops[position.min(stops.len() - 1)]);
    });
    let said = format!("{value}{}{unit}", if ["", "m", "%"].contains(&unit) { "" } else { " " });
    html! {
        <label>
            <span class="label">{ &knob.label }</span><span class="figure" aria-hidden="true">{ &said }</span>
            <input type="range" max={(stops.len() - 1).to_string()} value={position.to_string()} aria-valuetext={said.clone()} {oninput} />
        </label>
    }
}

fn paint(paint: Paint) -> &'static str {
    match paint {
        Paint::Active => "this-pod",
        Paint::Waiting => "colour-1",
        Paint::Over => "waits",
        Paint::Plain => "held",
    }
}

fn bar(bar: &Bar) -> Html {
    let mut start = 0.0;
    let parts = bar.parts.iter().map(|(fill, share)| {
        start += share;
        span_of_bar(paint(*fill), start - share, *share)
    });
    let parts: Html = parts.collect();
    html! {
        <div class="measure" data-lines={lines(&bar.label.lines)}>
            <span class={classes!("label", format!("depth-{}", bar.depth))} title={bar.label.text.to_string()}>{ prose(&bar.label.text) }</span>
            <svg class="bar" aria-hidden="true">
                { parts }
                { for bar.marks.iter().copied().map(bound) }
            </svg>
            <span>{ &bar.caption }</span>
        </div>
    }
}

fn table(title: &str, rows: &[Vec<String>]) -> Html {
    let Some((heading, rows)) = rows.split_first() else { return Html::default() };
    html! {
        <div class="scroller" role="group" aria-label={title.replace('`', "")} tabindex="0">
            <table class="ranking">
                <thead><tr>{ for heading.iter().map(|title| html! { <th scope="col">{ title }</th> }) }</tr></thead>
                <tbody>{ for rows.iter().map(|row| html! { <tr>{ for row.iter().map(|cell| html! { <td>{ cell }</td> }) }</tr> }) }</tbody>
            </table>
        </div>
    }
}
