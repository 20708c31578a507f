from dbt.adapters.base import AdapterPlugin
from dbt.adapters.varve.connections import VarveCredentials
from dbt.adapters.varve.impl import VarveAdapter
from dbt.include.varve import PACKAGE_PATH

Plugin = AdapterPlugin(adapter=VarveAdapter, credentials=VarveCredentials, include_path=PACKAGE_PATH)  # type: ignore[arg-type]
