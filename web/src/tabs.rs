//! The rows of tabs.

use podcalc_view::PanelKind;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::answers::Tab;
use crate::app::{Action, Page};
use crate::widgets::{picker, sometimes};

/// The four answers. The panels wait in a menu, so that one pod's view stays quiet.
pub fn of_workload(page: &Page, current: Tab) -> Html {
    let (more, own): (Vec<Tab>, Vec<Tab>) = page.tabs.iter().partition(|tab| tab.panel().is_some());
    row(page, own.into_iter().map(|tab| (tab, tab.title())).collect(), more, current)
}

/// The table of workloads and the panels, with the simulations in the menu.
pub fn of_input(page: &Page, current: Tab) -> Html {
    let table = [current].iter().chain(page.tabs.iter()).copied().find(|tab| tab.panel().is_none());
    let panels = page.tabs.iter().filter(|tab| tab.panel().is_some());
    let (more, own): (Vec<Tab>, Vec<Tab>) = panels.partition(|tab| matches!(tab, Tab::Panel(PanelKind::Load(_))));
    let own = table.map(|tab| (tab, "Workloads")).into_iter().chain(own.into_iter().map(|tab| (tab, tab.title())));
    row(page, own.collect(), more, current)
}

fn row(page: &Page, own: Vec<(Tab, &'static str)>, more: Vec<Tab>, current: Tab) -> Html {
    let chosen = more.iter().position(|tab| *tab == current);
    let titles = ["More"].into_iter().chain(more.iter().map(|tab| tab.title())).map(String::from).collect();
    let has_more = !more.is_empty();
    let choose =
        sometimes(&page.act, move |index: usize| more.get(index.checked_sub(1)?).copied().map(Action::ShowTab));
    html! {
        <div class={classes!("tabs", chosen.map(|_| "on-more"))}>
            { list(page, own, current) }
            if has_more {
                { picker("More views", titles, Some(chosen.map_or(0, |index| index + 1)), choose) }
            }
        </div>
    }
}

pub fn panel(tab: Tab, content: Html) -> Html {
    html! { <div role="tabpanel" id="panel" aria-label={tab.title()}>{ content }</div> }
}

fn list(page: &Page, tabs: Vec<(Tab, &'static str)>, current: Tab) -> Html {
    let focusable = tabs.iter().position(|(tab, _)| *tab == current).unwrap_or(0);
    let button = |(index, (tab, title)): (usize, (Tab, &'static str))| {
        html! {
            <button type="button" role="tab" aria-controls="panel" aria-selected={(tab == current).to_string()}
                tabindex={if index == focusable { "0" } else { "-1" }} onclick={page.on(move || Action::ShowTab(tab))}>{ title }</button>
        }
    };
    html! {
        if !tabs.is_empty() {
            <div role="tablist" aria-label="Views" onkeydown={|event: KeyboardEvent| { step(&event); }}>{ for tabs.into_iter().enumerate().map(button) }</div>
        }
    }
}

fn step(event: &KeyboardEvent) -> Option<()> {
    let tab: Element = event.target_dyn_into()?;
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| tab.parent_element()?.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| tab.parent_element()?.last_element_child()),
        _ => None,
    };
    let next: HtmlElement = next?.dyn_into().ok()?;
    next.click();
    next.focus().ok()
}
