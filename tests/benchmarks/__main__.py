"""The server, import, a phone, a tournament, tables, the limits and the standalone edition."""

from tests.benchmarks import limits, online_tables, phone, server, standalone, tournament, transfer

for benchmark in (server, transfer, phone, tournament, online_tables, limits, standalone):
    print(f"\n{benchmark.__doc__}\n")
    benchmark.main()
