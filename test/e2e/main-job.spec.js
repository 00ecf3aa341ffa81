import {
  ask,
  button,
  drop,
  expect,
  highlightedAt,
  indexed,
  inspector,
  LEASE,
  MODEL,
  tab,
  test,
} from "./support.js";

test("drop a folder, ask, inspect the answer, restart and find it all again", async ({ space, launch }) => {
  space.configure(MODEL);
  space.write({ "contracts/lease.pdf": LEASE });
  const first = await launch();
  await expect(first.page.getByText("Drop a folder here")).toBeVisible();
  await drop(first.page, space.docs);
  await indexed(first.page, 4);
  const question = "How much is the rent?";
  await ask(first.page, question);

  async function expectEverything(page) {
    await expect(page.locator(".answer")).toContainText("1,577");

    await tab(page, "Passages").click();
    const passage = inspector(page).getByRole("article").first();
    await expect(passage).toContainText(/lease\.pdf.*p\. 2.*The rent is 1,577 euros/s);
    await expect(passage).toContainText(/Keyword [\d.]+.*Vector [\d.]+.*Reranked/);

    await tab(page, "Thoughts").click();
    await expect(page.getByTestId("raw-output")).toContainText("1,577");

    await tab(page, "Trace").click();
    await button(inspector(page), /^Model.*tokens in/)
      .last()
      .click();
    await expect(inspector(page).locator("pre", { hasText: question })).toContainText("payable in advance");
    await button(inspector(page), /^Search/)
      .first()
      .click();
    await expect(
      inspector(page)
        .getByRole("row", { name: /lease\.pdf Sent/ })
        .first(),
    ).toBeVisible();

    await button(page, /^Source \d: lease\.pdf/)
      .first()
      .click();
    expect(await highlightedAt(page)).toBeCloseTo(196 / 792, 1);
    await expect(page.getByRole("textbox", { name: "Page" })).toHaveValue("2");
  }
  await expectEverything(first.page);
  await first.app.close();

  const { page } = await launch();
  await expectEverything(page);
  await expect(button(page.getByRole("navigation"), question)).toBeVisible();
  await button(page, /^Library/).click();
  await expect(page.getByRole("treeitem", { name: /差旅报销制度\.md.*Ready/ })).toBeVisible();
  await button(page, "Settings").click();
  await expect(page.getByText("In use now: Chroma.")).toBeVisible();
});
