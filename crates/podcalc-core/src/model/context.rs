//! What every field of one document shares while that document is read.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Severity};

use super::reads::{Read, Reads, Use};
use super::{Bearing, Cause, Gap, Name, Subject};

#[derive(Default)]
pub struct Context {
    /// The namespace of an object that names none.
    pub default_namespace: Option<Name>,
    /// The text of the document. Empty where no place in it is needed.
    pub text: Arc<str>,
    diagnostics: RefCell<Vec<Diagnostic>>,
    /// What is known of the reach of some of the diagnostics.
    gaps: RefCell<Vec<Gap>>,
    error_count: Cell<usize>,
    has_applied_object: Cell<bool>,
    /// Recorded only while a link is made.
    reads: Option<Rc<RefCell<Vec<Read>>>>,
}

impl Context {
    pub fn new(default_namespace: Option<Name>) -> Self {
        Self { default_namespace, ..Self::default() }
    }

    pub fn recording_reads() -> Self {
        Self { reads: Some(Rc::default()), ..Self::default() }
    }

    /// A context for the same document, whose diagnostics are dropped with it.
    pub fn silenced(&self) -> Self {
        Self { reads: self.reads.clone(), ..Self::new(self.default_namespace.clone()) }
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.error_count.set(self.error_count() + 1);
        }
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn error_count(&self) -> usize {
        self.error_count.get()
    }

    /// Runs `read` on an object that people apply. Kubernetes refuses it for any mistake that podcalc reads past.
    pub fn reading_applied_object<T>(&self, read: impl FnOnce() -> T) -> T {
        self.has_applied_object.set(true);
        let earlier = self.diagnostics.borrow().len();
        let object = read();
        for diagnostic in &mut self.diagnostics.borrow_mut()[earlier..] {
            diagnostic.is_refusal = diagnostic.recovered;
        }
        object
    }

    pub fn has_applied_object(&self) -> bool {
        self.has_applied_object.get()
    }

    pub fn add_gap(&self, gap: Gap) {
        self.gaps.borrow_mut().push(gap);
    }

    /// Says that the last `errors` errors have left out one object, and no more.
    pub fn add_left_out_object(&self, errors: usize, bearing: Bearing, subject: &Subject) {
        let diagnostics = self.diagnostics.borrow();
        for error in diagnostics.iter().rev().filter(|it| it.severity == Severity::Error).take(errors) {
            self.add_gap(Gap { span: error.span, cause: Cause::Error, bearing, subject: subject.clone() });
        }
    }

    pub fn take_gaps(&self) -> Vec<Gap> {
        self.gaps.take()
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics.into_inner()
    }

    pub fn record(&self, text: &str, usage: Use) {
        if let Some(reads) = &self.reads {
            reads.borrow_mut().push(Read::new(text, usage));
        }
    }

    /// Runs a search through free-form data. `search` says whether it found anything. If it did not, what it looked
    /// at does not count as read, and so stays out of a link.
    pub fn search(&self, search: impl FnOnce() -> bool) {
        let reads_before = self.reads.as_ref().map_or(0, |reads| reads.borrow().len());
        let has_found = search();
        if !has_found && let Some(reads) = &self.reads {
            reads.borrow_mut().truncate(reads_before);
        }
    }

    /// Empty unless a link is being made.
    pub fn reads_so_far(&self) -> Reads {
        Reads::new(self.reads.as_ref().map(|reads| reads.borrow().clone()).unwrap_or_default())
    }

    pub fn into_reads(self) -> Vec<Read> {
        self.reads.map(|reads| reads.take()).unwrap_or_default()
    }
}
