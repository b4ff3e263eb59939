//! The actions that swap the whole text, and how each is undone.

use super::{App, Home, Toast};
use crate::draft;
use crate::examples::{EXAMPLES, is_disposable};
use crate::examples_menu::Choice;
use crate::link::{Link, OpenView};
use crate::store::{Cleared, Keeping};

pub enum Undo {
    /// The editor's own last step.
    Edit,
    /// Back to what was open, however many examples have come since.
    Replacement(Box<Link>),
    Clear,
}

impl Toast {
    pub(super) fn cleared(cleared: &Cleared, home: Home) -> Self {
        let earlier_texts = match cleared.earlier_texts() {
            1 => "1 earlier text".into(),
            count => format!("{count} earlier texts"),
        };
        let mut text = match (home, cleared.had_text(), cleared.earlier_texts()) {
            (Home::Link { .. }, ..) => "This text was cleared. Your draft and your earlier texts are untouched.".into(),
            (_, _, 0) => "Your text was cleared.".into(),
            (_, true, _) => format!("Your text was cleared, and so was the list of {earlier_texts} under Examples."),
            (_, false, _) => format!("Your list of {earlier_texts} under Examples was cleared."),
        };
        if !cleared.is_stored() {
            text.push_str(" You can undo that until a reload.");
        }
        Self::with_undo(&text, Undo::Clear)
    }

    /// `keeping` is how long the old text lasts in the list of replaced texts, if it went there.
    fn replaced(what_happened: &str, keeping: Option<Keeping>, old: Link) -> Self {
        let promise = match keeping {
            None => "",
            Some(Keeping::Stored) => " You can get yours back later too, under Examples.",
            Some(_) => " Yours is under Examples, but this browser will not store it, so a reload loses it.",
        };
        Self::with_undo(&format!("{what_happened}{promise}"), Undo::Replacement(old.into()))
    }
}

impl App {
    pub(super) fn choose(&mut self, choice: Choice) -> Option<()> {
        match choice {
            Choice::Example(index) => {
                let example = EXAMPLES.get(index)?;
                let mut link = self.fresh(example.text);
                (link.open.view, link.open.workload) =
                    (example.tab.name().into(), example.workload.map(podcalc_view::Id::from_index));
                self.replace(link, "The example replaced your text.");
            }
            Choice::EarlierText(id) => self.bring_back(&self.store.earlier_text(id)?)?,
            Choice::UndoClear => {
                self.toast = None;
                self.bring_back(&self.store.undo_clear()?)?;
            }
        }
        Some(())
    }

    pub(super) fn open_file(&mut self, text: &str) {
        let Some(editor) = &self.editor else { return };
        if is_disposable(&editor.text()) {
            return self.replace(self.fresh(text), "The file replaced your text.");
        }
        editor.append(text);
        self.is_own_edit = true;
        self.toast = Some(Toast::with_undo("Added below your text.", Undo::Edit));
    }

    pub(super) fn clear(&mut self) {
        self.take_settings(self.fresh(""));
        if let Some(cleared) = self.store.clear(&self.settings()) {
            self.toast = Some(Toast::cleared(&cleared, self.home));
        } else {
            self.keep_only_lasting_undo();
        }
    }

    pub(super) fn undo(&mut self) -> Option<()> {
        match self.toast.take()?.undo? {
            Undo::Edit => self.editor.as_ref()?.undo(),
            Undo::Replacement(link) => _ = self.swap_in(*link),
            Undo::Clear => self.choose(Choice::UndoClear)?,
        }
        Some(())
    }

    /// Another text on the same tab, without the settings that were about the old one.
    fn fresh(&self, text: &str) -> Link {
        let mut options = self.page.options.clone();
        options.scenario = Default::default();
        let open = OpenView { view: self.tab.name().into(), baseline: self.baseline.clone(), ..OpenView::default() };
        Link { text: text.into(), options, open }
    }

    fn bring_back(&mut self, stored: &str) -> Option<()> {
        let Link { text, options, .. } = draft::parse(stored)?;
        self.toast = None;
        self.replace(Link { options, ..self.fresh(&text) }, "The earlier text replaced your text.");
        Some(())
    }

    fn replace(&mut self, link: Link, what_happened: &str) {
        let Some(editor) = &self.editor else { return };
        let old = Link { text: editor.text(), options: self.page.options.clone(), open: self.open_view() };
        let is_nothing_lost = is_disposable(&old.text) || old.text == link.text;
        let keeping = self.swap_in(link);
        if is_nothing_lost {
            self.keep_only_lasting_undo();
        } else {
            self.toast = Some(Toast::replaced(what_happened, keeping, old));
        }
    }

    /// Nothing of the visitor's went this time, so Undo still leads to what went before.
    fn keep_only_lasting_undo(&mut self) {
        self.toast.take_if(|toast| matches!(toast.undo, None | Some(Undo::Edit)));
    }

    fn swap_in(&mut self, link: Link) -> Option<Keeping> {
        let text = self.take_settings(link);
        self.store.replace_text(&text, &self.settings())
    }

    /// Gives the link's text, which the caller puts in the editor.
    fn take_settings(&mut self, Link { text, options, open }: Link) -> String {
        self.page.options = options;
        self.show(open);
        (self.learning, self.shelved) = (None, None);
        // The editor reports no change when both are empty.
        self.is_own_edit = !(text.is_empty() && self.editor.as_ref().is_some_and(|editor| editor.text().is_empty()));
        text
    }
}
