//! Trees that code can nest to any depth, handled within a bounded stack.

use crate::limits::MAX_FIELD_CLASS_DEPTH;

/// A field class or a field type, which may hold others.
pub(crate) trait Nested: Sized {
    /// A value that holds no other and owns no memory.
    const LEAF: Self;

    fn inner(&self) -> impl Iterator<Item = &Self>;

    fn inner_mut(&mut self) -> impl Iterator<Item = &mut Self>;

    fn is_too_deep(&self) -> bool {
        self.is_deeper_than(MAX_FIELD_CLASS_DEPTH)
    }

    /// Whether values lie more than `levels` deep here, this one counted. Recurses no further.
    fn is_deeper_than(&self, levels: usize) -> bool {
        levels == 0 || self.inner().any(|child| child.is_deeper_than(levels - 1))
    }
}

/// Empties `trees` of compound values, level by level, where the recursion of an ordinary drop
/// would overflow the stack.
pub(crate) fn dismantle<'a, T: Nested + 'a>(trees: impl IntoIterator<Item = &'a mut T>) {
    fn detach<T: Nested>(tree: &mut T) -> Option<T> {
        let is_compound = tree.inner().next().is_some();
        is_compound.then(|| std::mem::replace(tree, T::LEAF))
    }

    let mut pending: Vec<_> = trees.into_iter().filter_map(detach).collect();
    while let Some(mut tree) = pending.pop() {
        pending.extend(tree.inner_mut().filter_map(detach));
    }
}

/// Implements `Drop` through [`dismantle`], given the values that each compound holds.
macro_rules! drop_level_by_level {
    ($($compound:ident: |$it:ident| $inner:expr,)+) => {$(
        impl Drop for $compound {
            fn drop(&mut self) {
                let $it = self;
                $crate::nesting::dismantle($inner);
            }
        }
    )+};
}

pub(crate) use drop_level_by_level;
