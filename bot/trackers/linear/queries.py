"""Every GraphQL document that is sent to Linear. Values travel as variables, never in a document."""

PAGE_SIZE = 250  # the most that Linear allows

_PAGE = f"first: {PAGE_SIZE}, after: $after"
_PAGING = "pageInfo { hasNextPage endCursor }"
_ISSUE = "id identifier url title dueDate trashed updatedAt archivedAt state { name type } assignee { id name }"
_STATES = f"states(first: {PAGE_SIZE}) {{ nodes {{ id type position }} }}"
# Without access to the team, lists are empty and issues are missing. Asking for it too tells that from deletion.
_OWN_TEAM = "teams(filter: {key: {eqIgnoreCase: $team}}, first: 1)"

TEAM = f"query Team($team: String!) {{ {_OWN_TEAM} {{ nodes {{ id key name {_STATES} }} }} }}"

TEAMS = f"query Teams($after: String) {{ page: teams({_PAGE}) {{ nodes {{ key name }} {_PAGING} }} }}"

USERS = f"""query Users($after: String) {{
  page: users({_PAGE}) {{ nodes {{ id name displayName email active app }} {_PAGING} }}
}}"""

ISSUE = f"query Issue($id: String!) {{ issue(id: $id) {{ {_ISSUE} }} }}"

ISSUE_STATES = f"query IssueStates($id: String!) {{ issue(id: $id) {{ team {{ key {_STATES} }} }} }}"

ISSUES = f"""query Issues($team: String!, $filter: IssueFilter!, $after: String) {{
  {_OWN_TEAM} {{ nodes {{ id }} }}
  page: issues(filter: $filter, orderBy: updatedAt, includeArchived: true, {_PAGE}) {{
    nodes {{ {_ISSUE} }} {_PAGING}
  }}
}}"""

CREATE = f"""mutation Create($input: IssueCreateInput!) {{
  written: issueCreate(input: $input) {{ success issue {{ {_ISSUE} }} }}
}}"""

UPDATE = f"""mutation Update($id: String!, $input: IssueUpdateInput!) {{
  written: issueUpdate(id: $id, input: $input) {{ success issue {{ {_ISSUE} }} }}
}}"""
