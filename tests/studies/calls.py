"""The API calls that a checker makes."""


def queue(client, study, limit=100, **fields):
    return [
        card["id"]
        for card in client.get(f"/api/studies/{study}/queue", params={"limit": limit, **fields})
        .raise_for_status()
        .json()
    ]


def judge(client, item, verdict, **fields):
    return (
        client.put(f"/api/candidates/{item}/judgement", json={"verdict": verdict, **fields}).raise_for_status().json()
    )


def start(site, study, what, **fields):
    return site.owner.post(f"/api/studies/{study}/rounds/{what}", json=fields).raise_for_status().json()


def row(site, study, item, set="everything"):
    return next((found for found in site.rows(study, set) if found["id"] == item), None)
