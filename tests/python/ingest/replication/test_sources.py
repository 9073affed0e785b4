"""Parse constants from TypeScript source."""

from ssr_ingest.replication.sources import TypeScriptConstants


def test_a_constant_is_parsed_without_executing_the_source():
    source = """
process.exit(1);
const LISTS = [0];
export const LIST: Record<string, Kind>[] = [ // one ] in a comment
  { about: OTHER, size2: -1.5, text: "a // b ] \\"c\\"", more: 'it\\'s' }, /* } */
];
"""
    expected = {"about": "OTHER", "size2": -1.5, "text": 'a // b ] "c"', "more": "it's"}
    assert TypeScriptConstants(source)["LIST"] == [expected]
