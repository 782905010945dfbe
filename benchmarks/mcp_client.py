"""A command-line MCP client, with which a model that has only a shell can use the server's tools.

python benchmarks/mcp_client.py FOLDER list                        # the instructions, and each tool's description
python benchmarks/mcp_client.py FOLDER call TOOL '{"table": …}'    # one call
python benchmarks/mcp_client.py FOLDER batch < CALLS               # a line for each call: TOOL {"table": …}
"""

import argparse
import json
import os
import sys

import anyio
from mcp import Client, StdioServerParameters


async def run(options):
    arguments = ["-m", "logic2text_cli", "mcp", options.folder]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        if options.action == "list":
            print(client.instructions)
            for tool in (await client.list_tools()).tools:
                print(f"\n## {tool.name}\n\n{tool.description}\n\nArguments: {json.dumps(tool.input_schema)}")
            return
        lines = [" ".join(options.call)] if options.action == "call" else filter(str.strip, sys.stdin)
        for line in lines:
            name, _, given = line.strip().partition(" ")
            try:
                result = await client.call_tool(name, json.loads(given or "{}"))
                text = ("ERROR " if result.is_error else "") + result.content[0].text
            except json.JSONDecodeError as error:
                text = f"ERROR The arguments are not JSON: {error}"
            print(text, flush=True)
            if options.log:
                print(line.strip(), text, sep="\n  ", file=options.log, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--log", type=argparse.FileType("a", encoding="utf-8"), help="append each call and its result")
    parser.add_argument("folder")
    parser.add_argument("action", choices=("list", "call", "batch"))
    parser.add_argument("call", nargs="*", metavar="TOOL ARGUMENTS")
    anyio.run(run, parser.parse_args())


if __name__ == "__main__":
    main()
