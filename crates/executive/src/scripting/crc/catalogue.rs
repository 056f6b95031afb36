//! The CRCs that scripts can ask for by name: those of up to 64 bits in Greg Cook's Catalogue of
//! parametrised CRC algorithms, as the crate `crc` has them.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use crc::{Algorithm, Crc};
use flatsat_base::{Error, Result, refuse};

pub struct Entry {
    /// The name of the crate's constant, such as `CRC_16_IBM_3740`.
    constant: &'static str,
    pub algorithm: Algorithm<u64>,
}

/// Lists the crate's constants, with the parameters of each widened to 64 bits.
macro_rules! entries {
    ($($constant:ident)*) => {
        [$(Entry {
            constant: stringify!($constant),
            algorithm: Algorithm {
                width: crc::$constant.width,
                poly: crc::$constant.poly as u64,
                init: crc::$constant.init as u64,
                refin: crc::$constant.refin,
                refout: crc::$constant.refout,
                xorout: crc::$constant.xorout as u64,
                check: crc::$constant.check as u64,
                residue: crc::$constant.residue as u64,
            },
        }),*]
    };
}

const ENTRY_COUNT: usize = 112;

#[allow(clippy::unnecessary_cast, reason = "some entries have 64 bits already")]
pub static ENTRIES: [Entry; ENTRY_COUNT] = entries! {
    CRC_3_GSM CRC_3_ROHC CRC_4_G_704 CRC_4_INTERLAKEN CRC_5_EPC_C1G2 CRC_5_G_704 CRC_5_USB
    CRC_6_CDMA2000_A CRC_6_CDMA2000_B CRC_6_DARC CRC_6_G_704 CRC_6_GSM CRC_7_MMC CRC_7_ROHC
    CRC_7_UMTS CRC_8_AUTOSAR CRC_8_BLUETOOTH CRC_8_CDMA2000 CRC_8_DARC CRC_8_DVB_S2 CRC_8_GSM_A
    CRC_8_GSM_B CRC_8_HITAG CRC_8_I_432_1 CRC_8_I_CODE CRC_8_LTE CRC_8_MAXIM_DOW CRC_8_MIFARE_MAD
    CRC_8_NRSC_5 CRC_8_OPENSAFETY CRC_8_ROHC CRC_8_SAE_J1850 CRC_8_SMBUS CRC_8_TECH_3250 CRC_8_WCDMA
    CRC_10_ATM CRC_10_CDMA2000 CRC_10_GSM CRC_11_FLEXRAY CRC_11_UMTS CRC_12_CDMA2000 CRC_12_DECT
    CRC_12_GSM CRC_12_UMTS CRC_13_BBC CRC_14_DARC CRC_14_GSM CRC_15_CAN CRC_15_MPT1327 CRC_16_ARC
    CRC_16_CDMA2000 CRC_16_CMS CRC_16_DDS_110 CRC_16_DECT_R CRC_16_DECT_X CRC_16_DNP CRC_16_EN_13757
    CRC_16_GENIBUS CRC_16_GSM CRC_16_IBM_3740 CRC_16_IBM_SDLC CRC_16_ISO_IEC_14443_3_A CRC_16_KERMIT
    CRC_16_LJ1200 CRC_16_M17 CRC_16_MAXIM_DOW CRC_16_MCRF4XX CRC_16_MODBUS CRC_16_NRSC_5
    CRC_16_OPENSAFETY_A CRC_16_OPENSAFETY_B CRC_16_PROFIBUS CRC_16_RIELLO CRC_16_SPI_FUJITSU
    CRC_16_T10_DIF CRC_16_TELEDISK CRC_16_TMS37157 CRC_16_UMTS CRC_16_USB CRC_16_XMODEM
    CRC_17_CAN_FD CRC_21_CAN_FD CRC_24_BLE CRC_24_FLEXRAY_A CRC_24_FLEXRAY_B CRC_24_INTERLAKEN
    CRC_24_LTE_A CRC_24_LTE_B CRC_24_OPENPGP CRC_24_OS_9 CRC_30_CDMA CRC_31_PHILIPS CRC_32_AIXM
    CRC_32_AUTOSAR CRC_32_BASE91_D CRC_32_BZIP2 CRC_32_CD_ROM_EDC CRC_32_CKSUM CRC_32_ISCSI
    CRC_32_ISO_HDLC CRC_32_JAMCRC CRC_32_MEF CRC_32_MPEG_2 CRC_32_XFER CRC_40_GSM CRC_64_ECMA_182
    CRC_64_GO_ISO CRC_64_MS CRC_64_NVME CRC_64_REDIS CRC_64_WE CRC_64_XZ
};

/// Other names in common use, each with the catalogue's name.
const ALIASES: [(&str, &str); 8] = [
    ("CRC-8/MAXIM", "CRC-8/MAXIM-DOW"),
    ("CRC-16/AUG-CCITT", "CRC-16/SPI-FUJITSU"),
    ("CRC-16/CCITT-FALSE", "CRC-16/IBM-3740"),
    ("CRC-16/CCSDS", "CRC-16/IBM-3740"),
    ("CRC-16/X-25", "CRC-16/IBM-SDLC"),
    ("CRC-32", "CRC-32/ISO-HDLC"),
    ("CRC-32/POSIX", "CRC-32/CKSUM"),
    ("CRC-32C", "CRC-32/ISCSI"),
];

/// Names that different documents give to different CRCs.
const AMBIGUOUS_NAMES: [&str; 3] = ["CRC-16", "CRC-16/CCITT", "CRC-CCITT"];

/// The position of each entry, by the key of each of its names.
static POSITIONS: LazyLock<BTreeMap<String, usize>> = LazyLock::new(|| {
    let mut positions = BTreeMap::new();
    for (position, entry) in ENTRIES.iter().enumerate() {
        positions.insert(key_of(entry.constant), position);
    }
    for (alias, name) in ALIASES {
        positions.insert(key_of(alias), positions[&key_of(name)]);
    }
    positions
});

/// The look-up table of each entry, which is made when it is first needed.
static TABLES: [OnceLock<Box<Crc<u64>>>; ENTRY_COUNT] = [const { OnceLock::new() }; ENTRY_COUNT];

/// A name without its punctuation, in capitals.
fn key_of(name: &str) -> String {
    let mut key = name.to_ascii_uppercase();
    key.retain(char::is_alphanumeric);
    key
}

impl Entry {
    /// The name as the catalogue writes it, such as `CRC-16/IBM-3740`.
    pub fn name(&self) -> String {
        let width_and_family = self.constant.trim_start_matches("CRC_");
        let name = width_and_family.replacen('_', "/", 1).replace('_', "-");
        format!("CRC-{name}")
    }
}

/// The CRC of this name, in any case and with any punctuation.
pub fn find(name: &str) -> Result<&'static Crc<u64>> {
    let key = key_of(name);
    if let Some(&position) = POSITIONS.get(&key) {
        let make_table = || Box::new(Crc::<u64>::new(&ENTRIES[position].algorithm));
        return Ok(TABLES[position].get_or_init(make_table));
    }
    if AMBIGUOUS_NAMES.map(key_of).contains(&key) {
        refuse!(
            "`{name}` is said of several CRCs: name one, such as CRC-16/IBM-3740 (that of CCSDS), \
             CRC-16/XMODEM, CRC-16/KERMIT or CRC-16/ARC"
        );
    }
    let names = Vec::from_iter(ENTRIES.iter().map(Entry::name));
    Err(Error::unknown("CRC", name, &names))
}
