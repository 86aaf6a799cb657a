import re

from playwright.sync_api import expect

from tests.support.desk import photo
from tests.support.web import answered, button, pick_persona, send, type_message, wait_until_drawn


def go_to(page, title):
    page.get_by_role("link", name=title).click()
    expect(page.locator(".heading h1")).to_have_text(title)


def test_a_refund_is_approved_then_a_person_takes_over_and_hands_back(demo, new_page):
    customer, agent = new_page(), new_page()
    pick_persona(agent, demo, "staff")
    go_to(agent, "Inbox")
    expect(agent.locator(".empty")).to_be_visible()

    pick_persona(customer, demo, "en")
    send(customer, "I want to return order SO20240002 because it arrived damaged")
    button(customer, "Confirm").click()
    number = re.search(r"RF\d{8}", answered(customer, 2).inner_text())[0]
    customer.locator("input[type=file]").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo()}
    )
    customer.get_by_test_id("stChatInputSubmitButton").click()
    expect(answered(customer, 3)).to_contain_text(f"attached your photo to {number}")

    go_to(agent, "Refunds")
    refund = agent.locator("[class*=st-key-refund-]", has_text=number)
    expect(refund.locator(".gallery img")).to_have_js_property("naturalWidth", 48)
    button(refund, "Approve less").click()
    agent.get_by_label("Amount to refund").fill("50")
    button(agent.get_by_test_id("stPopoverBody"), "Approve").click()
    expect(customer.locator(".notice")).to_contain_text(f"{number} is approved for $50.00")

    go_to(agent, "Inbox")
    expect(send(customer, "I'd like to talk to a person")).to_contain_text("in the queue")
    expect(agent.locator(".inbox-row")).to_contain_text("Emily Carter")
    button(agent, "Claim").click()
    expect(customer.locator(".notice").last).to_contain_text("joined")
    expect(agent.get_by_placeholder("Reply to the customer")).to_be_enabled()
    type_message(agent, "Hello Emily, *how* can I help?")
    expect(customer.locator(".bubble.staff")).to_have_text("Hello Emily, *how* can I help?")
    expect(send(customer, "Where is SO20240006?").locator(".theirs, .card")).to_have_count(0)
    expect(agent.locator(".mine").last).to_have_text("Where is SO20240006?")

    button(agent, "Hand back").click()
    expect(customer.locator(".notice").last).to_contain_text("The assistant is back")
    expect(agent.locator(".empty")).to_be_visible()
    expect(send(customer, "Where is SO20240006?")).to_contain_text("1Z1000000006")

    customer.get_by_test_id("stFeedback").last.locator("button").last.click()
    go_to(agent, "Traces")
    agent.get_by_text("Thumbs down", exact=True).first.click()
    expect(agent.locator(".trace-row")).to_have_count(1)
    go_to(agent, "Overview")
    expect(agent.locator(".tile").nth(1)).to_contain_text("1 asked for one")


def test_an_agent_finds_and_changes_a_work_order(demo, new_page):
    agent = new_page({"width": 1280, "height": 1400})  # scrolling to a list would close it again
    pick_persona(agent, demo, "staff")
    go_to(agent, "Work orders")
    agent.get_by_label("Search").fill("138 0013 8001")
    agent.get_by_label("Search").press("Enter")
    expect(agent.locator(".work-order-row")).to_have_count(3)
    button(agent, "WO20240001").click()
    expect(agent.locator(".card", has_text="Phone")).to_contain_text("13800138001")

    agent.get_by_label("Note", exact=True).fill("<b>Ask the supplier</b>")
    button(agent, "Add as internal").click()
    step = agent.locator(".timeline li").first
    expect(step).to_contain_text("陈静 · Note added · internal<b>Ask the supplier</b>")
    wait_until_drawn(agent)
    agent.locator("[class*=st-key-status-]").get_by_role("combobox").click()
    agent.get_by_role("option", name="completed").click()
    expect(step).to_contain_text("Set to completed")

    button(agent, "All work orders").click()
    expect(agent.locator(".work-order-row")).to_have_count(3)
