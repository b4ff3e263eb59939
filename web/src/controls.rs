//! Buttons and drop-down lists, and the ways to connect them to a callback.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// A value that a view shows, and the callback that takes a changed copy of it.
pub struct Binding<'a, T> {
    pub value: &'a T,
    pub on_change: &'a Callback<T>,
}

impl<T: Clone + 'static> Binding<'_, T> {
    /// A callback that applies `change` to a copy of the value, and sends the copy.
    pub fn update<E>(&self, change: impl Fn(&mut T, E) + 'static) -> Callback<E> {
        let value = self.value.clone();
        self.on_change.reform(move |event| {
            let mut value = value.clone();
            change(&mut value, event);
            value
        })
    }
}

/// A click handler that sends `value`.
pub fn send<T: Clone + 'static>(callback: &Callback<T>, value: T) -> Callback<MouseEvent> {
    callback.reform(move |_| value.clone())
}

/// A callback that sends what `convert` makes of an event, and drops the event if that is `None`.
pub fn filter_map<E, T: 'static>(callback: &Callback<T>, convert: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| {
        if let Some(value) = convert(event) {
            callback.emit(value);
        }
    })
}

/// The `input` element that an event came from.
pub fn input_of(event: &Event) -> HtmlInputElement {
    event.target_unchecked_into()
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {class} {onclick}>{ label }</button> }
}

/// A drop-down list. `on_choose` takes an index into `titles`.
pub fn picker(label: &'static str, titles: Vec<String>, selected: Option<usize>, on_choose: Callback<usize>) -> Html {
    let onchange = filter_map(&on_choose, |event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().try_into().ok()
    });
    html! {
        <select aria-label={label} {onchange}>
            for (index, title) in titles.into_iter().enumerate() {
                { option_with_key(index, title, selected == Some(index)) }
            }
        </select>
    }
}

pub fn option(title: String, selected: bool) -> Html {
    html! { <>{ [option_with_key(0, title, selected)].into_iter().collect::<Html>() }</> }
}

fn option_with_key(index: usize, title: String, selected: bool) -> Html {
    // A new key makes a new element, because a changed `selected` attribute does not move a list that was used.
    html! { <option key={format!("{index}{selected}")} {selected}>{ title }</option> }
}

/// A drop-down list whose first entry, `none_title`, chooses none of `titles`.
pub fn optional_picker(
    label: &'static str,
    none_title: &str,
    mut titles: Vec<String>,
    selected: Option<usize>,
    on_choose: Callback<Option<usize>>,
) -> Html {
    titles.insert(0, none_title.into());
    let selected = selected.map_or(0, |index| index + 1);
    picker(label, titles, Some(selected), on_choose.reform(|index: usize| index.checked_sub(1)))
}

/// A drop-down list of fixed values, each with its title.
pub fn value_picker<T: Copy + PartialEq>(
    label: &'static str,
    choices: &'static [(T, &str)],
    current: T,
    on_choose: Callback<T>,
) -> Html {
    let titles = choices.iter().map(|(_, title)| title.to_string()).collect();
    let selected = choices.iter().position(|(value, _)| *value == current);
    picker(label, titles, selected, filter_map(&on_choose, |index: usize| Some(choices.get(index)?.0)))
}
