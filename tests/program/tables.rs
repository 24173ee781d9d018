//! CSV tracks that could be misread without a word.

use super::{Folder, is_refused};

const NAMES: &str = "time,x,y,z,pitch,yaw,roll,fov";

/// The x of a table at 1 s, and what was told of it.
fn read(table: &str) -> (f64, String) {
    let folder = Folder::new();
    folder.write("a.csv", table);
    (
        folder.json("sample a.csv --at 1")["samples"][0]["position"][0].as_f64().unwrap(),
        folder.told("sample a.csv --at 1"),
    )
}

#[test]
fn an_unclosed_quote_is_refused_at_its_row_and_a_note_of_several_lines_is_read() {
    let folder = Folder::new();
    let rows = ["0,0,0,0,0,0,0,90", "1,50,0,0,0,0,0,90", "2,70,0,0,0,0,0,90", "3,90,0,0,0,0,0,90"];
    for notes in [["", "\"wide", "", ""], ["", "\"wide", "\"close\"", ""]] {
        for is_first in [false, true] {
            let line = |(cells, note)| if is_first { format!("{note},{cells}\n") } else { format!("{cells},{note}\n") };
            folder.write(
                "a.csv",
                &[(NAMES, "note")].into_iter().chain(rows.into_iter().zip(notes)).map(line).collect::<String>(),
            );
            is_refused(&mut folder.command("sample a.csv --at 0"), &["a.csv:3:1", "quote"]);
        }
    }
    assert_eq!(read(&format!("{NAMES},note\n{},\"wide,\nthen 2, 3\"\n{},\n", rows[0], rows[1])), (50.0, String::new()));
}

#[test]
fn a_row_that_starts_with_a_hash_is_a_row_if_it_has_numbers() {
    let rows = "#1,0,0,0,0,0,0,0,90,\n# take 2, 30\n#2,1,50,0,0,0,0,0,90\n# held,,,,,,,,,\n#3,2,60,0,0,0,0,0,90,\n";
    assert_eq!(read(&format!("shot,{NAMES},note\n{rows}")), (50.0, String::new()));
}

#[test]
fn a_row_of_totals_is_no_key() {
    let table = |rows: &str| read(&format!("id,{NAMES}\n0,0,0,0,0,0,0,0,90\n1,1,50,0,0,0,0,0,90\n{rows}"));
    assert_eq!(table("Total,1,50,0,0,0,0,0,180\n"), (50.0, String::new()));
}

#[test]
fn a_number_that_can_be_read_in_two_ways_is_told_of() {
    let table = |delimiter: &str, x: &str| {
        format!("{NAMES}\n0,0,0,0,0,0,0,90\n1,X,0,0,0,0,0,90\n").replace(',', delimiter).replace('X', x)
    };
    for (delimiter, cell, value, other) in
        [(",", "\"1,250\"", 1250.0, 1.25), (";", "1,250", 1.25, 1250.0), (";", "1.250", 1.25, 1250.0)]
    {
        let (x, told) = read(&table(delimiter, cell));
        let words =
            ["a.csv:3:1: warning[AmbiguousNumber]".to_owned(), format!("read as {value},"), format!("means {other},")];
        assert!(x == value, "{x}: {told}");
        assert!(words.iter().all(|word| told.contains(word)), "{x}: {told}");
    }
    for (delimiter, cell, value) in
        [(",", "1.250", 1.25), (",", "\"1,250,000\"", 1.25e6), (";", "1,25", 1.25), (";", ".250", 0.25)]
    {
        assert_eq!(read(&table(delimiter, cell)), (value, String::new()));
    }
}

#[test]
fn a_columns_unit_is_taken_into_account() {
    for (names, row) in [
        ("Time (s),X (cm),Y (cm),Z (cm),Pitch (deg),Yaw (°),Roll (deg),FOV (deg)", "2,100"),
        ("Time [ms],X [m],Y,Z,Pitch,Yaw,Roll,FOV", "2000,1"),
        ("time,x,y,z,pitch,yaw,roll,fov\ns,mm,mm,mm,deg,deg,deg,deg", "2,1000"),
    ] {
        assert_eq!(read(&format!("{names}\n0,0,0,0,0,0,0,90\n{row},0,0,0,0,0,90\n")), (50.0, String::new()), "{names}");
    }
    let folder = Folder::new();
    folder.write("a.csv", "time,x,y,z,pitch,yaw,roll,fov (mm)\n0,0,0,0,0,0,0,35\n");
    is_refused(&mut folder.command("sample a.csv --at 0"), &["a.csv:1:1", "\"fov\" is in \"mm\""]);
}

#[test]
fn easysynths_first_row_is_at_time_zero() {
    let folder = Folder::new();
    for count in [11, 12, 13] {
        let row = |id: u32| format!("{id},{},0,170,0,0,0,1,{:.6}\n", id * 10, f64::from(id + 1) / 30.0);
        folder.write("a.csv", &format!("id,tx,ty,tz,qx,qy,qz,qw,t\n{}", (0..count).map(row).collect::<String>()));
        let printed = folder.json("sample a.csv --fps 30");
        let xs = printed["samples"]
            .as_array()
            .unwrap()
            .iter()
            .map(|sample| sample["position"][0].as_f64().unwrap().round() as u32);
        assert!(xs.eq((0..count).map(|id| id * 10)), "{printed}");
    }
}
