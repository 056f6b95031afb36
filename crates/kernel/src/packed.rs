//! Values that stand for the bytes of a burst, so that a sender need not encode what the receiver
//! would only decode.
//!
//! A *burst* is a message that carries bytes. Those bytes are what taps, traces, digests and
//! checkpoints see, and they are worked out from the value when one of them first looks. A burst
//! that has been saved or changed holds only its bytes, so a receiver must be able to take either.
//!
//! The box of a value returns to its thread's pool when the burst is dropped, so steady traffic
//! allocates nothing.

use std::any::Any;
use std::cell::RefCell;
use std::sync::OnceLock;

use crate::bytes::Bytes;

/// The most boxes that a thread keeps for later bursts.
const MAX_POOLED_BOXES: usize = 256;

thread_local! {
    static POOL: RefCell<Vec<Box<Contents>>> = const { RefCell::new(Vec::new()) };
}

/// A value that can travel in a burst in place of its bytes. See [`Bytes::packed`].
pub trait Packed: Any + Clone + Default + Send + Sync {
    /// The bytes that the value stands for.
    fn to_bytes(&self) -> Bytes;
}

/// What a box needs of a [`Packed`] value whose type it does not know.
trait AnyPacked: Any + Send + Sync {
    fn to_bytes(&self) -> Bytes;
    fn to_box(&self) -> PackedBox;
}

impl<T: Packed> AnyPacked for T {
    fn to_bytes(&self) -> Bytes {
        Packed::to_bytes(self)
    }

    fn to_box(&self) -> PackedBox {
        PackedBox::new(|value: &mut T| value.clone_from(self))
    }
}

struct Contents<T: ?Sized = dyn AnyPacked> {
    /// The bytes, once something has looked at them.
    bytes: OnceLock<Bytes>,
    value: T,
}

/// A packed value in a box from the pool. The box is `None` only while this is being dropped.
pub(crate) struct PackedBox(Option<Box<Contents>>);

impl PackedBox {
    /// Takes a box from the pool, or makes one, and has `fill_in` set its value.
    #[inline]
    pub fn new<T: Packed>(fill_in: impl FnOnce(&mut T)) -> Self {
        let mut spare = Self(POOL.with_borrow_mut(Vec::pop));
        if let Some(value) = spare.get_mut() {
            fill_in(value);
            return spare;
        }
        // A box that holds another type is freed, or it would stay on top of the pool for ever.
        spare.0 = None;
        let mut value = T::default();
        fill_in(&mut value);
        let bytes = OnceLock::new();
        Self(Some(Box::new(Contents { bytes, value })))
    }

    #[inline]
    pub fn get<T: Packed>(&self) -> Option<&T> {
        let value: &dyn Any = &self.0.as_ref()?.value;
        value.downcast_ref()
    }

    /// The value, if it is of type `T`. Any bytes that have been worked out from it are dropped, as
    /// the caller may change it.
    #[inline]
    pub fn get_mut<T: Packed>(&mut self) -> Option<&mut T> {
        let contents = self.0.as_mut()?;
        if contents.bytes.get().is_some() {
            std::hint::cold_path();
            contents.bytes.take();
        }
        let value: &mut dyn Any = &mut contents.value;
        value.downcast_mut()
    }

    #[inline(never)]
    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            Some(contents) => contents.bytes.get_or_init(|| contents.value.to_bytes()),
            None => &[],
        }
    }
}

impl Clone for PackedBox {
    fn clone(&self) -> Self {
        match &self.0 {
            Some(contents) => contents.value.to_box(),
            None => Self(None),
        }
    }
}

impl Drop for PackedBox {
    #[inline]
    fn drop(&mut self) {
        let Some(contents) = self.0.take() else {
            return;
        };
        // A thread that is ending has no pool any more, and then the box is simply freed.
        _ = POOL.try_with(|pool| {
            let mut pool = pool.borrow_mut();
            if pool.len() < MAX_POOLED_BOXES {
                pool.push(contents);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stands for so many bytes of the value 7.
    #[derive(Clone, Default)]
    struct Sevens(usize);

    impl Packed for Sevens {
        fn to_bytes(&self) -> Bytes {
            vec![7; self.0][..].into()
        }
    }

    /// Stands for one byte.
    #[derive(Clone, Default)]
    struct Single(u8);

    impl Packed for Single {
        fn to_bytes(&self) -> Bytes {
            [self.0][..].into()
        }
    }

    fn sevens(count: usize) -> Bytes {
        Bytes::packed(|value: &mut Sevens| value.0 = count)
    }

    #[test]
    fn a_packed_value_is_read_compared_and_saved_as_its_bytes() {
        let plain = Bytes::from(&[7; 30][..]);
        assert_eq!(sevens(30), plain);
        assert_eq!(sevens(30).clone(), plain);
        assert_eq!(crate::to_data(&sevens(30)), crate::to_data(&plain));
    }

    #[test]
    fn a_change_to_the_value_changes_bytes_that_have_been_read() {
        let mut bytes = sevens(1);
        assert_eq!(*bytes, [7]);
        bytes.as_packed_mut::<Sevens>().unwrap().0 = 2;
        assert_eq!(*bytes, [7, 7]);
    }

    #[test]
    fn a_change_to_the_bytes_drops_the_value() {
        let mut bytes = sevens(2);
        bytes[0] = 1;
        assert_eq!(*bytes, [1, 7]);
        assert!(bytes.as_packed::<Sevens>().is_none());
    }

    #[test]
    fn a_box_that_is_used_again_keeps_nothing_of_its_last_burst() {
        assert_eq!(*sevens(3), [7, 7, 7]);
        assert_eq!(*sevens(1), [7]);
        let single = Bytes::packed(|value: &mut Single| value.0 = 5);
        assert_eq!(*single, [5]);
        assert!(single.as_packed::<Sevens>().is_none());
    }
}
