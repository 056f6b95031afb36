//! Lets a struct with named fields be stored where the format of checkpoints has a tuple.

/// Implements `Serialize` and `Deserialize` for a struct that checkpoints hold as a list of its
/// fields' values, in the given order and with no names.
macro_rules! stored_as_tuple {
    ($name:ident { $($field:ident),+ }) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&($(&self.$field,)+), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let ($($field,)+) = serde::Deserialize::deserialize(input)?;
                Ok(Self { $($field),+ })
            }
        }
    };
}

pub(crate) use stored_as_tuple;
