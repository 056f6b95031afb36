//! Serialises a small struct as a tuple. Saved checkpoints and hashes of a craft's state hold some
//! structs in that form, so naming their fields there would change both.

/// Implements `Serialize` and `Deserialize` for a struct as the tuple of the listed fields.
macro_rules! stored_as_tuple {
    ($name:ident { $($field:ident),+ }) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&($(&self.$field),+), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let ($($field),+) = serde::Deserialize::deserialize(deserializer)?;
                Ok(Self { $($field),+ })
            }
        }
    };
}

pub(crate) use stored_as_tuple;
