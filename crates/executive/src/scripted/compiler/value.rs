//! What a slot holds. A *slot* is a numbered place in which compiled code keeps a field of `this`,
//! a variable, a constant or an intermediate result.
//!
//! A *scalar* is `()`, a flag or a number. Anything else is an *object*, which is kept in Rhai's
//! own form, so that Rhai's functions can work on it in place.

use std::mem;

use rhai::{Dynamic, FLOAT, INT};

#[derive(Clone, Debug, Default)]
pub enum SlotValue {
    #[default]
    Unit,
    Flag(bool),
    Integer(INT),
    Real(FLOAT),
    /// The object at this index among the program's constants. It is copied only when it is
    /// changed, so a function that begins with `let table = [...]` allocates nothing.
    Constant(usize),
    /// The slot is for a field that `this` does not have, or for a value that is not yet cached.
    Absent,
    Object(Dynamic),
}

/// The result of arithmetic or of a comparison.
#[derive(Clone, Copy)]
pub enum Scalar {
    Flag(bool),
    Integer(INT),
    Real(FLOAT),
}

impl Scalar {
    /// `value` as a number, if it is one with no tag. See [`SlotValue::scalar_of`].
    #[inline(always)]
    pub fn number_of(value: &Dynamic) -> Option<Self> {
        if value.is_shared() || value.tag() != 0 {
            None
        } else if value.is_int() {
            value.as_int().ok().map(Self::Integer)
        } else if value.is_float() {
            value.as_float().ok().map(Self::Real)
        } else {
            None
        }
    }
}

impl SlotValue {
    /// `value` as a scalar, if it is one. A script can put a *tag* on any value, with `set_tag`.
    /// Only an object can carry that, so a number with a tag is no scalar.
    #[inline]
    pub fn scalar_of(value: &Dynamic) -> Option<Self> {
        if let Some(number) = Scalar::number_of(value) {
            Some(number.into())
        } else if value.tag() != 0 {
            None
        } else if value.is_bool() {
            value.as_bool().ok().map(Self::Flag)
        } else if value.is_unit() {
            Some(Self::Unit)
        } else {
            None
        }
    }

    #[inline]
    pub fn copy_of(value: &Dynamic) -> Self {
        Self::scalar_of(value).unwrap_or_else(|| Self::Object(value.clone()))
    }

    #[inline]
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// The object that this is or refers to. `constants` are those of the program.
    #[inline]
    pub fn object<'a>(&'a self, constants: &'a [Dynamic]) -> Option<&'a Dynamic> {
        match self {
            Self::Object(object) => Some(object),
            Self::Constant(index) => Some(&constants[*index]),
            _ => None,
        }
    }

    /// The value in Rhai's form. `constants` are those of the program.
    #[inline]
    pub fn into_dynamic(self, constants: &[Dynamic]) -> Dynamic {
        match self {
            Self::Unit | Self::Absent => Dynamic::UNIT,
            Self::Flag(flag) => Dynamic::from_bool(flag),
            Self::Integer(integer) => Dynamic::from_int(integer),
            Self::Real(real) => Dynamic::from_float(real),
            Self::Constant(index) => constants[index].clone(),
            Self::Object(object) => object,
        }
    }

    /// Shows the value to `visit` in Rhai's form, without copying an object.
    #[inline]
    pub fn inspect<T>(&self, constants: &[Dynamic], visit: impl FnOnce(&Dynamic) -> T) -> T {
        match self.object(constants) {
            Some(object) => visit(object),
            None => visit(&self.clone().into_dynamic(constants)),
        }
    }

    /// Assigns a scalar. A plain assignment would first build the new value on the stack, in case
    /// dropping the old one panics, and copying it from there stalls the host's processor.
    #[inline(always)]
    pub fn set(&mut self, scalar: Scalar) {
        if self.is_object() {
            self.drop_object();
        }
        let old_value = match scalar {
            Scalar::Flag(flag) => mem::replace(self, Self::Flag(flag)),
            Scalar::Integer(integer) => mem::replace(self, Self::Integer(integer)),
            Scalar::Real(real) => mem::replace(self, Self::Real(real)),
        };
        // It is no object, so it owns no memory.
        mem::forget(old_value);
    }

    /// Assigns a value that is no object, unless an object would have to be dropped for it.
    #[inline(always)]
    pub fn try_replace(&mut self, value: Self) -> Option<()> {
        if self.is_object() {
            mem::forget(value);
            return None;
        }
        mem::forget(mem::replace(self, value));
        Some(())
    }

    #[cold]
    #[inline(never)]
    fn drop_object(&mut self) {
        *self = Self::Unit;
    }
}

impl From<Dynamic> for SlotValue {
    #[inline]
    fn from(value: Dynamic) -> Self {
        Self::scalar_of(&value).unwrap_or(Self::Object(value))
    }
}

impl From<Scalar> for SlotValue {
    #[inline(always)]
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Flag(flag) => Self::Flag(flag),
            Scalar::Integer(integer) => Self::Integer(integer),
            Scalar::Real(real) => Self::Real(real),
        }
    }
}
