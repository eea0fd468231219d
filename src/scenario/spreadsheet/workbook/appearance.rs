//! What a sheet shows beyond its cells' values.

use std::{collections::HashMap, rc::Rc};

use calamine::Dimensions;

/// A row and a column, counted from 0.
pub(super) type Position = (u32, u32);

#[derive(Default)]
pub(super) struct SheetAppearance {
    pub cells: HashMap<Position, CellAppearance>,
    pub merged: Vec<Dimensions>,
}

#[derive(Clone)]
pub(super) enum CellAppearance {
    /// A number format, such as `0.0" gp"`.
    Format(Rc<str>),
    /// The text that stands for a number on the screen.
    Shown(Rc<str>),
    Error(Rc<str>),
    NeverWorkedOut,
}
