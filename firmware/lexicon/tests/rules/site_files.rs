use lexicon::DangerSigns;

fn with(text: &str) -> DangerSigns {
    let mut signs = DangerSigns::builtin();
    signs.extend("site.txt", text).unwrap();
    signs
}

#[test]
fn a_site_can_use_sets_stems_gaps_and_exceptions() {
    let signs =
        with("@spider = spider, black widow\n[bite]  # venom\n@spider + bit*\n@cant .. see\nexcept: @cant see why");
    for text in ["bitten by a black widow", "the spider bit him", "I can't even see"] {
        assert_eq!(signs.find(text), ["bite"], "{text}");
    }
    for text in ["no spider bite", "a spider. A bit later", "I can't see why"] {
        assert!(signs.find(text).is_empty(), "{text}");
    }
}

#[test]
fn every_set_that_a_release_had_can_still_be_used() {
    let names = "absent air azul bigger bleed blister blue breathe breathing cameto cant chest child cuesta dolor drug \
        face fell fine floor hard hot jerk lips lowsats lungs many medicine my myself nada nopuede not notthat number \
        onesided pack pain pecho quiero rash respirar sangra side skin sores sudden swallowed swollen thechest throat \
        took tried unit unlado us wake want";
    for name in names.split_whitespace() {
        with(&format!("[bite]\nspider .. @{name}"));
    }
}

#[test]
fn a_bare_list_of_phrases_names_each_sign_after_itself() {
    let signs = with("Ojos hundidos\razúcar de 40\r\nlow B12, Guillain-Barré\n");
    assert_eq!(signs.find("tiene los ojos hundidos y azúcar de 40"), ["Ojos hundidos", "azúcar de 40"]);
    assert_eq!(signs.find("guillain barre, low b12"), ["Guillain-Barré", "low B12"]);
}

#[test]
fn a_site_cannot_silence_a_built_in_sign() {
    let signs = with("@cant = never\n[trouble breathing]\npuffing\nexcept: cant breathe");
    assert_eq!(signs.find("cant breathe, puffing"), ["trouble breathing"]);
    assert_eq!(signs.find("cant breathe"), ["trouble breathing"]);
}

#[test]
fn a_file_from_notepad_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes: Vec<u8> = "\u{feff}[medusa]\r\npicó + medusa\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&file, bytes).unwrap();
    assert_eq!(DangerSigns::open(file.path()).unwrap().find("una medusa le pico"), ["medusa"]);
}

#[test]
fn an_error_names_its_line_and_leaves_the_list_as_it_was() {
    for (text, expected) in [
        ("adder\n[bite\nsnake", "site.txt:2: a sign's name stands alone"),
        ("adder\n[bite]\n\n[sting]\nwasp", "site.txt:2: [bite] has no wording"),
        ("adder\n@snakes bite", "site.txt:2: @snakes is not defined"),
        ("adder\nbit | bitten", "site.txt:2: | goes between single words"),
        ("adder\n... bite", "site.txt:2: a gap or a + needs a word on each side"),
        ("adder\nsnake...bite", "site.txt:2: a gap needs a space"),
        ("adder\nb*", "site.txt:2: \"b*\" would match too much"),
        ("adder\nsnake (bite)", "site.txt:2: \"(bite)\" has a ("),
        ("adder\nexcept: snake oil", "site.txt:2: an exception belongs under a [name]"),
        ("adder\n@a = one ... two", "site.txt:2: a set holds phrases"),
        ("adder\na .. b .. c .. d .. e", "site.txt:2: a wording can have 16 words and 3 gaps"),
        ("# nothing\n", "site.txt has no danger sign"),
    ] {
        let mut signs = DangerSigns::builtin();
        let error = signs.extend("site.txt", text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
        assert!(signs.find("adder").is_empty());
    }
}

#[test]
fn a_mistake_loses_only_its_own_wording_and_is_named() {
    let text = "@snake = adder, viper., cobra\n[bite]\n@snake .. bit\nfang marks., venom\n\
        [cholera\nrice water\nexcept: venom\nsting]\nwasp\npic\u{fffd}";
    let mut signs = DangerSigns::builtin();
    let mistakes = signs.extend_where_right("site.txt", text);
    let lines: Vec<_> = mistakes.iter().map(|mistake| mistake.split(':').nth(1).unwrap()).collect();
    assert_eq!(lines, ["1", "4", "5", "8", "10"]);
    assert!(mistakes[1].contains("`fang marks., venom`"), "{mistakes:?}");
    for (text, sign) in [("a cobra bit me", "bite"), ("venom", "bite"), ("rice water", "cholera"), ("a wasp", "sting")]
    {
        assert_eq!(signs.find(text), [sign]);
    }
}

#[test]
fn a_stem_that_ends_in_c_matches_however_the_c_sounds() {
    let signs = with("[toxin]\ntoxic*");
    assert!(["tóxico", "toxicity"].iter().all(|text| signs.find(text) == ["toxin"]));
}

#[test]
fn any_file_is_refused_or_usable() {
    const PIECES: [&str; 16] =
        ["[", "]", "\n", " ", " ", "@cant", "=", "|", "*", " ... ", "+", ",", "ñ1", "ah", "-", "'"];
    let (builtin, mut random, mut usable) = (DangerSigns::builtin(), fastrand::Rng::with_seed(4), 0);
    for _ in 0..1000 {
        let text: String = (0..random.usize(..8)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let mut signs = builtin.clone();
        usable += usize::from(signs.extend("site.txt", &text).is_ok());
        signs.extend_where_right("site.txt", &text);
        assert!(signs.find(&format!("{text}. He fainted")).contains(&"fainting".into()), "{text:?}");
    }
    assert!(usable > 20);
}
